import { useEffect, useState } from "preact/hooks";
import { complain } from "../shell/notices.ts";
import { call } from "../shell/server.ts";

/** The server's answer, asked for again whenever `again` changes. The last one stays until the next arrives. */
export function useAnswer<T>(path: string, body: unknown, again: unknown = 0): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    const left = new AbortController();
    call<T>(path, body, left.signal).then(setAnswer, complain);
    return () => left.abort();
  }, [path, JSON.stringify(body), again]);
  return answer;
}
