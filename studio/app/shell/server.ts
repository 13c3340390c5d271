// Talking to the studio's server. Addresses are relative, so each carries the page's token.
import { type Signal, signal } from "@preact/signals";
import type { Fault } from "../../protocol.ts";

export class ServerError extends Error {
  constructor(readonly fault: Fault) {
    super(`${fault.problem} ${fault.remedy}`.trim());
  }
}

/** A GET, or with a body a POST. A refusal is thrown as a `ServerError`. */
export async function request(path: string, body?: unknown, abort?: AbortSignal): Promise<Response> {
  const response = await fetch(path, {
    signal: abort,
    ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new ServerError(await response.json());
  return response;
}

export async function call<T>(path: string, body?: unknown, abort?: AbortSignal): Promise<T> {
  return (await request(path, body, abort)).json();
}

export async function callForBytes(path: string, body?: unknown, abort?: AbortSignal): Promise<Uint8Array> {
  return new Uint8Array(await (await request(path, body, abort)).arrayBuffer());
}

const states = new Map<string, Signal<unknown>>();

/** The latest that the server has pushed under that name. */
export function pushed<T>(name: string): Signal<T | undefined> {
  if (!states.has(name)) states.set(name, signal());
  return states.get(name) as Signal<T | undefined>;
}

export const connected = signal(true);

const events = new EventSource("events");
events.onmessage = ({ data }) => {
  const [name, state] = JSON.parse(data);
  pushed(name).value = state ?? undefined;
};
events.onopen = events.onerror = () => {
  connected.value = events.readyState === EventSource.OPEN;
};
