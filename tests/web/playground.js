// Serves the built playground, and works its page as a visitor would. Only readings reach into the player.
import { after, afterEach, before } from "node:test";
import { serve } from "../../web/serve.js";
import { bytesOf, click, newPage, slideTo, textOf } from "./browser.js";

const DESKTOP = { width: 900, height: 600 };

const server = await serve(process.env.SITE, 0);
after(() => server.close());
// One with a mouse and one with a touch screen serve all the suites.
const pages = new Map();

async function openPage(viewport) {
    const page = await newPage(viewport);
    await page.goto(`${server.url}playground/#pinball`);
    await page.evaluate(async () => {
        window.player = (await import("./main.js")).player;
        window.opened = async () => {
            do await new Promise(requestAnimationFrame);
            while (document.body.ariaBusy !== "false");
        };
        await window.opened();
    });
    return page;
}

export class Playground {
    url = server.url;

    // The page for all the tests of the calling suite.
    static forSuite(viewport = DESKTOP) {
        const playground = new Playground();
        before(async () => {
            if (!pages.has(viewport.hasTouch)) pages.set(viewport.hasTouch, await openPage(viewport));
            playground.page = pages.get(viewport.hasTouch);
            await playground.page.bringToFront();
            await playground.page.setViewport(viewport);
        });
        afterEach(async () => {
            await playground.page.mouse.reset();
            playground.page.assertQuiet();
        });
        return playground;
    }

    click = (selector) => click(this.page, selector);

    // Does something that opens a scene, and waits until that has worked or failed.
    async opening(action) {
        await this.page.evaluate(() => (document.body.ariaBusy = null));
        await action();
        await this.page.evaluate(() => window.opened());
    }

    show = (id) => this.opening(() => this.click(`a[href="#${id}"]`));

    drop(content, name = "scene.json") {
        const drop = async (base64, name) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
            await window.opened();
        };
        return this.page.evaluate(drop, bytesOf(content).toString("base64"), name);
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
    shows(points) {
        return this.page.evaluate(async (points) => {
            await new Promise(requestAnimationFrame);
            const { camera } = window.player.show;
            const { top, left, bottom } = camera.inset;
            return points.every((point) => {
                const [x, y] = camera.project(point);
                return x >= left && x <= camera.width && y >= top && y <= camera.height - bottom;
            });
        }, points);
    }
}
