import type { JSX } from "preact";
import { faults, notice } from "./notices.ts";

export function Banners(): JSX.Element {
  const fault = Object.values(faults.value).find(Boolean);
  return (
    <div class="banners">
      {fault && (
        <div class="banner error" role="alert">
          {fault.problem} {fault.remedy}
        </div>
      )}
      {notice.value && (
        <div class="banner" role="status">
          {notice.value.text}
        </div>
      )}
    </div>
  );
}
