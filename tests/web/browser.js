// What the tests share: one headless browser, pages on which any complaint fails the test, and the command line.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

const puppeteer = createRequire(new URL("../../web/package.json", import.meta.url))("puppeteer-core");

export const BROWSER = process.env.TEST_BROWSER ?? "chromium";

const PATIENCE = 1000 * Number(process.env.PATIENCE ?? 300);

const onPath = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

// Both draw WebGL with the processor, and look up no host's name. Both ask for reduced motion, so a scene starts paused
// and a test takes exactly the steps that it means to.
const LAUNCH_OPTIONS = {
    chromium: () => ({
        executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell"),
        headless: "shell",
        args: [
            ...["--disable-gpu", "--enable-unsafe-swiftshader", "--force-prefers-reduced-motion"],
            ...["--disable-quic", "--disable-component-update"],
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ],
    }),
    firefox: () => ({
        browser: "firefox",
        executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
        env: { ...process.env, EGL_PLATFORM: "surfaceless", MOZ_WEBGL_FORCE_EGL: "1" },
        extraPrefsFirefox: {
            "webgl.force-enabled": true,
            "ui.prefersReducedMotion": 1,
            "network.dns.disabled": true,
            "network.captive-portal-service.enabled": false,
            "network.connectivity-service.enabled": false,
            "toolkit.telemetry.enabled": false,
        },
    }),
};

let launched;
after(async () => (await launched)?.close());

// Close it when its tests are over. The viewport is Puppeteer's.
export async function newPage(viewport = { width: 900, height: 600 }) {
    launched ??= puppeteer.launch({ ...LAUNCH_OPTIONS[BROWSER](), timeout: 0, protocolTimeout: PATIENCE });
    const page = await (await launched).newPage();
    await page.setViewport(viewport);
    page.setDefaultTimeout(PATIENCE);
    const [complaints, addresses] = [[], []];
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("request", (request) => request.url().startsWith("data:") || addresses.push(request.url()));
    return Object.assign(page, { addresses, assertQuiet: () => assert.deepEqual(complaints.splice(0), []) });
}

export const textOf = (page, selector) =>
    page.evaluate((selector) => document.querySelector(selector).textContent, selector);

// Puppeteer's own click takes a dozen round trips.
export async function click(page, selector) {
    const middle = await page.evaluate((selector) => {
        const found = document.querySelector(selector);
        found.scrollIntoView({ block: "nearest", inline: "nearest" });
        const { left, top, width, height } = found.getBoundingClientRect();
        return [Math.round(left + width / 2), Math.round(top + height / 2)];
    }, selector);
    await page.mouse.click(...middle);
}

// The first line of the label that pointing at a pixel brings up, or null.
export async function nameAt(page, x, y) {
    await page.mouse.move(x, y);
    return page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const { hidden, textContent } = document.getElementById("label");
        return hidden ? null : textContent.split("\n")[0];
    });
}

export async function slideTo(page, index) {
    await page.evaluate(async (value) => {
        Object.assign(document.getElementById("slider"), { value }).dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
    }, index);
}

export const drawn = (page) =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

// The strongly coloured pixels of the stage, as the screen shows them: how many, and their middle in the page.
// Bodies are all that is so coloured there. `name` keeps the screenshot, if SHOTS names a folder.
// `brightest` is the most red around each of the pixels in `probes`.
export async function colored(page, name, test = "vivid", probes = []) {
    await drawn(page);
    const keeps = name && process.env.SHOTS;
    if (keeps) mkdirSync(process.env.SHOTS, { recursive: true });
    const png = await page.screenshot({ encoding: "base64", optimizeForSpeed: BROWSER === "chromium" });
    if (keeps) writeFileSync(join(process.env.SHOTS, `${name}-${BROWSER}.png`), png, "base64");
    return page.evaluate(
        async ([base64, test, probes]) => {
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const stage = document.getElementById("stage").getBoundingClientRect();
            const top = document.getElementById("heading").getBoundingClientRect().bottom;
            const { data, width } = context.getImageData(stage.left, top, stage.width, stage.bottom - top);
            const passes = {
                vivid: (r, g, b) => Math.max(r, g, b) - Math.min(r, g, b) > 70,
                contact: (r, g, b) => r > 240 && g < 80 && b > 90 && b < 130,
                water: (r, g, b) => b - r > 65 && b > g && r < 45,
                ring: (r, g, b) => r > 170 && r - g < 40 && g - b > 30,
            }[test];
            let [count, x, y] = [0, 0, 0];
            for (let i = 0; i < data.length / 4; i++) {
                if (!passes(data[4 * i], data[4 * i + 1], data[4 * i + 2])) continue;
                [count, x, y] = [count + 1, x + (i % width), y + Math.floor(i / width)];
            }
            const brightest = probes.map(([x, y]) =>
                Math.max(...context.getImageData(x - 2, y - 2, 5, 5).data.filter((_, i) => i % 4 === 0)),
            );
            return { count, x: stage.left + x / count, y: top + y / count, brightest };
        },
        [png, test, probes],
    );
}

export function assertNear(found, wanted, tolerance) {
    assert.ok(Math.abs(found - wanted) <= tolerance, `${found} is not within ${tolerance} of ${wanted}`);
}

export const folder = mkdtempSync(join(tmpdir(), "carom-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

// Takes a scene, text or bytes.
export const bytesOf = (content) => Buffer.from(content.constructor === Object ? JSON.stringify(content) : content);

export const carom = (...words) => spawnSync(process.env.CAROM, words.map(String), { cwd: folder, encoding: "utf8" });

export function caromRun(name, content, ...options) {
    writeFileSync(join(folder, name), bytesOf(content));
    return carom("run", name, ...options);
}

// A ball of 2 kg and radius 0.5 m, 5.5 m above a floor, under a gravity of 10. It lands after one second.
export function dropScene(dimensions, { name = "ball", restitution = 0 } = {}) {
    const vec = (...parts) => parts.slice(0, dimensions);
    const slab = { type: "box", size: vec(8, 1, 8), position: vec(0, -0.5, 0), restitution };
    const bodies = [
        { name: "floor", type: "static", shapes: [slab] },
        { name, position: vec(0, 5.5, 0), mass: 2, shapes: [{ type: "ball", radius: 0.5, restitution }] },
    ];
    return { format: 1, dimensions, gravity: vec(0, -10, 0), bodies };
}

export const MARKUP = `<img src=x onerror="document.title='ran'"><!--<script>&amp;`;
