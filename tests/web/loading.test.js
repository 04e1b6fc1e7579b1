// The playground over a slow or failing network.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, before, describe, it } from "node:test";
import { serve } from "../../web/serve.js";
import { newPage, textOf } from "./browser.js";

describe("loading", () => {
    let site, network, page, url;
    // What becomes of a request for a file, by its name: true lets it through.
    const fates = new Map();
    const settled = (title) =>
        page.waitForFunction(
            (title) =>
                document.body.ariaBusy === "false" &&
                (title ? document.title.startsWith(title) : !document.getElementById("notice").hidden),
            {},
            title,
        );
    const hash = () => page.evaluate(() => location.hash);

    before(async () => {
        site = await serve(process.env.SITE, 0);
        network = createServer(async (request, response) => {
            if (!(await (fates.get(request.url.split("/").at(-1)) ?? true))) return response.writeHead(503).end();
            const answer = await fetch(site.url + request.url.slice(1));
            response.writeHead(answer.status, { "Content-Type": answer.headers.get("Content-Type") });
            response.end(Buffer.from(await answer.arrayBuffer()));
        });
        await new Promise((resolve) => network.listen(0, "127.0.0.1", resolve));
        url = `http://127.0.0.1:${network.address().port}/playground/`;
        page = await newPage({ width: 500, height: 400 });
    });
    after(async () => {
        await page?.close();
        network?.close();
        site?.close();
    });
    const choose = (id) => page.$eval(`a[href="#${id}"]`, (link) => link.click());

    it("can be tried again when the first scene fails", async () => {
        fates.set("pinball-2d.json", false);
        await page.goto(`${url}#pinball`);
        await settled();
        assert.match(await textOf(page, "#message"), /^Pinball: cannot load .* 503$/);
        fates.clear();
        await choose("pinball");
        await settled("Pinball");
    });

    it("says what is on its way, puts the address back if that fails, and can be tried again", async () => {
        let decide;
        fates.set("pond-2d.json", new Promise((resolve) => (decide = resolve)));
        await choose("pond");
        await page.waitForSelector("#loading", { visible: true });
        assert.equal(await textOf(page, "#loading"), "Loading Wind and water…");
        decide(false);
        await settled();
        assert.deepEqual(
            [await hash(), await textOf(page, "#title"), await textOf(page, "#loading")],
            ["#pinball", "Pinball", ""],
        );
        fates.clear();
        await choose("pond");
        await settled("Wind and water");
        assert.deepEqual([await hash(), await textOf(page, "#message")], ["#pond", ""]);
    });

    it("can be tried again when a module fails, which a browser remembers", async () => {
        fates.set("three.core.js", false);
        await choose("cradle");
        await settled();
        assert.equal(await hash(), "#pond");
        fates.clear();
        await choose("cradle");
        await settled("Newton's cradle");
    });

    it("says so when the address names no scene", async () => {
        await page.evaluate(() => (location.hash = "nothing"));
        await settled();
        assert.equal(await textOf(page, "#message"), "The gallery has no scene #nothing");
        assert.notEqual(await hash(), "#nothing");
    });
});
