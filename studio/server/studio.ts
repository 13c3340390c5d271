import { join } from "node:path";
import { PRODUCT_ROOT } from "../../src/core/system/product.ts";
import type { ShotDocument } from "./document/document.ts";
import type { Events } from "./http/events.ts";
import type { Router } from "./http/router.ts";

/** What each area of the server is given. */
export interface Studio extends Pick<Router, "get" | "post">, Pick<Events, "push"> {
  readonly document: ShotDocument;
  /** Runs as the studio stops. */
  onClose(close: () => unknown): void;
}

/** A file that the build has made. Each `NAME.worker.ts` of the server is there as `NAME.worker.js`. */
export const builtFile = (name: string): string => join(PRODUCT_ROOT, "dist", "studio", name);
