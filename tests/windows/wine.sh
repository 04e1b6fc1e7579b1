# shellcheck shell=bash
# start_wine gives a script a Wine of its own, which ends with the script.

start_wine() {
    WINEPREFIX=$(mktemp -d)
    # Wine takes the encoding of file names from the locale. It has no screen, and needs neither Mono nor Gecko.
    export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8 DISPLAY=
    trap 'wineserver --kill || true; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
    wineserver --persistent </dev/null >/dev/null 2>&1
    wineboot --init </dev/null >/dev/null 2>&1
}
