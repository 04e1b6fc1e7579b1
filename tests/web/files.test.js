// A visitor's own scene means in the page what it means to the command line.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { MARKUP, bytesOf, carom, caromRun, drawn, dropScene, folder } from "./browser.js";
import { Playground } from "./playground.js";

const SCENES = new URL("../../scenes/", import.meta.url);
const LEVELS = new URL("../levels/", import.meta.url);

describe("a scene file", () => {
    const playground = Playground.forSuite();

    for (const name of readdirSync(SCENES).filter((name) => name.endsWith(".json"))) {
        it(`${name} gives the command line's bits, with SIMD, and again after a rewind`, async () => {
            const text = readFileSync(new URL(name, SCENES), "utf8");
            const steps = text.length > 10000 ? 12 : name.includes("3d") ? 25 : 90;
            const { hash } = JSON.parse(caromRun(name, text, "--steps", steps, "--json").stdout);
            const found = await playground.page.evaluate(
                async ([text, steps]) => {
                    const { Engine } = await import("./engine.js");
                    const { Live } = await import("./live.js");
                    const live = new Live(await Engine.load(text));
                    while (live.index < steps) live.advance();
                    const first = live.engine.hash();
                    live.seek(3);
                    while (live.index < steps) live.advance();
                    return [live.engine.simd, first, live.engine.hash()];
                },
                [text, steps],
            );
            assert.deepEqual(found, ["WASM SIMD", hash, hash]);
        });
    }

    it("gives those bits in the page, which has run ahead to choose its view", async () => {
        const text = readFileSync(new URL("course-2d.json", SCENES));
        await playground.drop(text);
        await playground.step(90);
        assert.equal(
            await playground.hash(),
            JSON.parse(caromRun("course.json", text, "--steps", 90, "--json").stdout).hash,
        );
    });

    it("opens by the button, and again once it is edited", async () => {
        for (const name of ["first", "second"]) {
            writeFileSync(join(folder, "mine.json"), bytesOf(dropScene(2, { name })));
            await playground.opening(async () => {
                const [chooser] = await Promise.all([playground.page.waitForFileChooser(), playground.click("#open")]);
                await chooser.accept([join(folder, "mine.json")]);
            });
            assert.deepEqual(await playground.position(name), [0, 5.5, 0]);
        }
    });

    it("reads the same with a byte order mark, CRLF or UTF-16", async () => {
        const text = JSON.stringify(dropScene(2, { name: "bälle 🎱" }), null, 1).replaceAll("\n", "\r\n");
        const wide = (text) => Buffer.from(text, "utf16le");
        const files = [`\ufeff${text}`, wide(`\ufeff${text}`), wide(`\ufeff${text}`).swap16(), wide(text)];
        for (const [index, content] of files.entries()) {
            await playground.drop(content, `${index}.json`);
            assert.equal(await playground.text("title"), `${index}.json`);
            assert.deepEqual(await playground.position("bälle 🎱"), [0, 5.5, 0]);
        }
    });

    it("may have comments and trailing commas, which say nothing of its dimensions", async () => {
        const text = JSON.stringify(dropScene(2)).replace(/]}$/, ",],}");
        await playground.drop(`// "dimensions": 3\n${text} /* The end. */`, "typed.json");
        assert.equal(await playground.text("title"), "typed.json");
        assert.deepEqual(await playground.position("ball"), [0, 5.5, 0]);
    });

    it("is refused in the command line's words", async () => {
        const good = JSON.stringify(dropScene(2));
        for (const bad of [
            good.replace('"radius"', '"radus"'),
            good.replace('"radius":0.5', '"radius":-1'),
            good.replace('"name":"ball"', '"name":"floor"'),
            good.replace('"dimensions":2', '"dimensions":3'),
            good.replace('"format":1', '"format":2'),
            `// A comment.\n${good.replaceAll(",", ",\n").replace('"mass":2', '"mass":2,')}`,
            '{"format": 1,',
            '{"format": 1,\n"format": 1}',
            "[".repeat(3000) + "]".repeat(3000),
            good.replace('"mass":2', '"mass":1e999'),
            Buffer.from('{"name": "bälle"}', "latin1"),
            "[]",
            "",
        ]) {
            const { status, stderr } = caromRun("bad.json", bad);
            assert.equal(status, 1);
            await playground.drop(bad, "bad.json");
            assert.equal(`carom: ${await playground.text("message")}\n`, stderr);
        }
    });

    it("that is no scene is refused with its cause, and the one before plays on", async () => {
        await playground.drop(dropScene(2), "good.json");
        await playground.step(20);
        const before = await playground.hash();
        const posts = Array.from({ length: 50001 }, (_, i) => ({
            type: "ball",
            radius: 0.1,
            position: [i % 250, i / 250],
        }));
        const masked = { name: "hill", type: "static", shapes: [{ type: "mask", image: "hill.png" }] };
        for (const [content, cause] of [
            ['{"format": 1,', /line 1, column 14/],
            [Buffer.from("\x89CAROM\r\n", "latin1"), /it is a saved world/],
            [{ ...dropScene(2), bodies: [masked] }, /image: JavaScript cannot open other files/],
            [{ ...dropScene(2), bodies: [{ name: "posts", type: "static", shapes: posts }] }, /at most 50000/],
        ]) {
            await playground.drop(content);
            assert.match(await playground.text("message"), cause);
        }
        await playground.opening(() =>
            playground.page.evaluate(() => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([new Uint8Array((16 << 20) + 1)], "huge.json"));
                dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }),
        );
        assert.match(await playground.text("message"), /^huge.json: it is over the page's limit of 16 MiB/);
        assert.deepEqual([await playground.text("title"), await playground.hash()], ["good.json", before]);
        await playground.click("#dismiss");
        assert.ok(await playground.page.$("#notice[hidden]"));
    });

    it("has the line of its mistake shown, however far down", async () => {
        const scene = dropScene(2);
        scene.bodies.push(...Array.from({ length: 300 }, (_, i) => ({ name: `post ${i}`, type: "static" })));
        const lines = JSON.stringify(scene, null, 1).split("\n");
        const at = lines.findIndex((line) => line.includes('"post 200"'));
        for (const [mistake, save] of [
            [`"name": "${MARKUP.replaceAll('"', "'")}",,`, (text) => text],
            [
                '"name": "bälle", "mass": -1,',
                (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
            ],
        ]) {
            await playground.drop(save(lines.with(at, mistake).join("\n")), "long.json");
            assert.match(await playground.text("message"), new RegExp(`^long.json: line ${at + 1}\\b`));
            const marked = await playground.page.$eval("#excerpt mark", (mark) => {
                const { left, top, height } = mark.getBoundingClientRect();
                return [
                    mark.dataset.line,
                    mark.textContent,
                    document.elementFromPoint(left + 5, top + height / 2) === mark,
                ];
            });
            assert.deepEqual(marked, [String(at + 1), mistake, true]);
        }
    });

    it("that is a level or a model gets the command that makes a scene of it, and that scene opens", async () => {
        for (const [source, name] of [
            ["worlds.ldtk", "worlds.json"],
            ["yard.gltf", "yard.gltf"],
            ["cave.tmx", "the cave.tmx"],
        ]) {
            await playground.drop(readFileSync(new URL(source, LEVELS)), name);
            const word = name.includes(" ") ? `'${name}'` : name;
            assert.ok((await playground.text("message")).endsWith(`: carom import ${word} -o imported.json`), name);
        }
        for (const [content, name] of [
            [Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), "mask"],
            ["glTF\x02", "model.bin"],
            ["v 0 0 0", "rock.OBJ"],
        ]) {
            await playground.drop(content, name);
            assert.match(await playground.text("message"), /carom import/);
        }
        assert.equal(carom("import", fileURLToPath(new URL("cave.tmx", LEVELS)), "-o", "imported.json").status, 0);
        await playground.drop(readFileSync(join(folder, "imported.json")), "imported.json");
        assert.deepEqual([await playground.text("title"), await playground.text("message")], ["imported.json", ""]);
    });

    it("may be empty of bodies", async () => {
        for (const dimensions of [2, 3]) {
            await playground.drop({ format: 1, dimensions, bodies: [] });
            await playground.step(2);
            await drawn(playground.page);
            assert.match(await playground.text("figures"), /Bodies0Awake0$/);
        }
    });

    it("has its names shown as text", async () => {
        const { page } = playground;
        await playground.drop(dropScene(2, { name: MARKUP }), MARKUP);
        await page.mouse.move(...(await playground.pixel([0, 5.5, 0])));
        await drawn(page);
        assert.equal(await playground.text("title"), MARKUP);
        assert.equal(await playground.text("label"), `${MARKUP}\n0.000, 5.500`);
        await playground.drop({ ...dropScene(2), "<img src=x>": 1 });
        assert.match(await playground.text("message"), /<img src=x>/);
        assert.equal(await page.$("main img"), null);
    });
});
