import type { JSX } from "preact";
import type { FolderShots } from "../../protocol/document.ts";
import { SelectInput } from "./controls/index.ts";
import { notifyError } from "./notices.ts";
import { call, serverState } from "./server.ts";

/** The shot's name or, if the studio has opened a folder, a list of its shots. Each keeps its unsaved edits. */
export function ShotChooser({ name }: { name: string }): JSX.Element {
  const folder = serverState<FolderShots>("shots").value;
  if (!folder) return <>{name}</>;
  const open = (file: string): Promise<void> =>
    call<string>("shots/open", { file }).then((address) => location.assign(address), notifyError);
  return <SelectInput label="Open a shot" value={folder.current} options={folder.files} onChange={open} />;
}
