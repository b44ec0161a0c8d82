// A draft on the server: its steps are sent one after another, and it is asked for news while it is at work.

import { get, path, post } from "./api.js";

const TICK = 300; // milliseconds

/** `draw` is given each new state, and `failed` an error in getting one. It asks for as long as `isShown()`. */
export function followDraft(id, { draw, failed, isShown }) {
  const address = path`v1/drafts/${id}`;
  let [state, queue, timer, waiting] = [null, Promise.resolve(), undefined, []];

  function take(news) {
    clearTimeout(timer);
    if (news && !(news.revision <= state?.revision)) draw((state = news));
    if (state.doing) timer = setTimeout(() => isShown() && ask(), TICK);
    else for (const resolve of waiting.splice(0)) resolve(state);
    return state;
  }

  const ask = () => get(address, { revision: state?.revision }).then(take).catch(failed);

  function step(body) {
    const sent = queue.then(() => post(`${address}/steps`, body)).then(take);
    queue = sent.catch(() => {});
    return sent;
  }

  /** The state, once the steps are taken and the work has ended. */
  const atRest = () => queue.then(() => (state.doing ? new Promise((resolve) => waiting.push(resolve)) : state));

  ask();
  return { address, ask, step, atRest };
}
