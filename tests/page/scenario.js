// A test that starts with a user on the page.

import { after, test } from "node:test";

import { User, launch, serve } from "./harness.js";

const [server, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

/**
 * `start` is the address's hash, or `{ hash, screen, options, isOffline }`. `options` are those of a server of
 * its own. `isOffline` lets requests fail.
 */
export function scenario(name, start, act) {
  const { hash = "", screen, options, isOffline } = typeof start === "string" ? { hash: start } : start;
  test(name, async (context) => {
    const host = options ? await serve(...options) : server;
    if (options) context.after(host.stop);
    const user = await User.arrive(browser, host.address + hash, screen);
    const jobs = async () => (await (await fetch(`${host.address}api/settings`)).json()).jobs;
    try {
      await act(user, { page: user.page, jobs, stop: host.stop });
    } finally {
      await user.leave(isOffline ? /^Failed to load resource/ : undefined);
    }
  });
}
