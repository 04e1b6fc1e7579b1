# shellcheck shell=bash
# start_wine gives a script a Wine of its own, which ends with the script. Source this from the top of the checkout.

wine_folder=$PWD/.cache/wine

# Wine takes seconds to fill a new prefix, so that is done once, and each script gets links to its files.
start_wine() {
    # Wine takes the encoding of file names from the locale. It has no screen, and needs neither Mono nor Gecko.
    export WINEPREFIX=$wine_folder/template WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8 DISPLAY=
    mkdir -p "$wine_folder"
    (
        flock 9
        [ -e "$wine_folder/complete" ] || { wineboot --init && wineserver --wait && touch "$wine_folder/complete"; }
    ) 9<"$wine_folder" </dev/null >/dev/null 2>&1
    WINEPREFIX=$(mktemp -d -p "$wine_folder")
    trap 'wineserver --kill || true; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
    cp --archive --link "$wine_folder/template/." "$WINEPREFIX"
    wineserver --persistent </dev/null >/dev/null 2>&1
    wineboot </dev/null >/dev/null 2>&1
}
