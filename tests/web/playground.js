// Serves the built playground, and works its page as a visitor would. Only readings reach into the player.
import { after, afterEach, before } from "node:test";
import { serve } from "../../web/serve.js";
import { bytesOf, drawn, newPage, slideTo, textOf } from "./browser.js";

export class Playground {
    // One page for all the tests of the calling suite.
    static forSuite(viewport) {
        const playground = new Playground();
        let server;
        before(async () => {
            server = await serve(process.env.SITE, 0);
            Object.assign(playground, { url: server.url, page: await newPage(viewport) });
            await playground.page.goto(`${server.url}playground/#pinball`);
            await playground.page.evaluate(async () => {
                window.player = (await import("./main.js")).player;
            });
            await playground.#opened();
        });
        afterEach(async () => {
            await playground.page.mouse.reset();
            playground.page.assertQuiet();
        });
        after(async () => {
            await playground.page?.close();
            server?.close();
        });
        return playground;
    }

    async #opened() {
        await this.page.waitForFunction(() => document.body.ariaBusy === "false");
        await drawn(this.page);
    }

    // Does something that opens a scene, and waits until that has worked or failed.
    async opening(action) {
        await this.page.evaluate(() => (document.body.ariaBusy = null));
        await action();
        await this.#opened();
    }

    show(id) {
        return this.opening(async () => {
            const isShown = await this.page.$(`a[href="#${id}"][aria-current="page"]`);
            await this.page.click(isShown ? "#restart" : `a[href="#${id}"]`);
        });
    }

    drop(content, name = "scene.json") {
        const drop = ([base64, name]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        };
        return this.opening(() => this.page.evaluate(drop, [bytesOf(content).toString("base64"), name]));
    }

    text = (id) => textOf(this.page, `#${id}`);
    // Pauses, and takes that many steps.
    step = (count) => this.page.evaluate((count) => window.player.step(count), count);
    index = () => this.page.evaluate(() => window.player.show.source.index);
    hash = () => this.page.evaluate(() => window.player.show.source.engine.hash());

    slideTo = (index) => slideTo(this.page, index);

    // The positions of the bodies with such names, or null for one out of play.
    positions(names) {
        return this.page.evaluate((pattern) => {
            const names = new RegExp(pattern);
            const { model, frame } = window.player.show.source;
            const bodies = [...model.bodies.keys()].filter((body) => names.test(model.bodies[body].name));
            return bodies.map((body) => model.bodyPose(frame, body)?.position ?? null);
        }, names.source);
    }

    position = async (name) => (await this.positions(new RegExp(`^${name}$`)))[0];

    // Where a point of the world is in the page.
    pixel(point) {
        return this.page.evaluate((point) => {
            const { left, top } = window.player.canvas.getBoundingClientRect();
            const [x, y] = window.player.show.camera.project(point);
            return [left + x, top + y];
        }, point);
    }

    // Presses at one pixel and moves to another. That sets the world going, so it is paused again before it can step.
    async pull(from, to) {
        await this.page.mouse.move(...from);
        await this.pausing("pointerdown", () => this.page.mouse.down());
        await this.pausing("pointermove", () => this.page.mouse.move(...to));
    }

    // Does something, and pauses as soon as the page has dealt with that type of event.
    async pausing(type, action) {
        await this.page.evaluate((type) => addEventListener(type, () => window.player.run(0), { once: true }), type);
        await action();
    }

    hold = (key) => this.pausing("keydown", () => this.page.keyboard.down(key));

    // Whether each point of the world is on the stage, and clear of its heading.
    async shows(points) {
        await drawn(this.page);
        return this.page.evaluate((points) => {
            const { camera } = window.player.show;
            const { top, left, bottom } = camera.inset;
            return points.every((point) => {
                const [x, y] = camera.project(point);
                return x >= left && x <= camera.width && y >= top && y <= camera.height - bottom;
            });
        }, points);
    }
}
