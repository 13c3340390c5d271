// A process keeps the product loaded from one test file to the next. The helpers are loaded afresh, since they tidy up after each file.
import { vi } from "vitest";

vi.resetModules();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
