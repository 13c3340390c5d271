import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { ENDINGS, type FileKind } from "../../server/forms/file-kinds.ts";
import { Button, ICONS, SelectInput } from "../shell/controls/index.ts";
import { complain } from "../shell/notices.ts";
import { call } from "../shell/server.ts";
import { useAnswer } from "./asked.ts";

/** Which files are offered, and whether it is the look that will name them. */
export interface Offer {
  readonly kind: FileKind;
  readonly forLook?: boolean;
}

const MOST_MEGABYTES = 11;

async function upload(offer: Offer, file: File): Promise<string> {
  if (file.size > MOST_MEGABYTES * 2 ** 20)
    throw new Error(
      `${file.name} is over ${MOST_MEGABYTES} MB. Copy it into the shot's folder, and choose it from the list.`,
    );
  const reader = new FileReader();
  await new Promise((resolve, reject) =>
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }).readAsDataURL(file),
  );
  return call("folder/add", { ...offer, name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
}

interface Props extends Offer {
  readonly label: string;
  readonly value: string | undefined;
  onChange(name: string | undefined): unknown;
}

/** Offers the files in the shot's folder, and copies another into it. */
export function FilePicker({ label, kind, forLook, value, onChange }: Props): JSX.Element {
  const files = useAnswer<string[]>("folder/list", { kind, forLook }, value) ?? [];
  const input = useRef<HTMLInputElement>(null);
  const bring = async ({ currentTarget: chooser }: { currentTarget: HTMLInputElement }): Promise<void> => {
    const [file] = chooser.files ?? [];
    if (file) await upload({ kind, forLook }, file).then(onChange, complain);
    chooser.value = "";
  };
  return (
    <>
      <SelectInput
        label={label}
        value={value ?? ""}
        options={[["", "None"], ...new Set([...(value ? [value] : []), ...files])]}
        onChange={(name) => onChange(name || undefined)}
      />
      <Button
        label={`Import ${label.toLowerCase()}`}
        hint="Copy a file into the shot's folder"
        icon={ICONS.add}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        aria-label={`${label} file`}
        accept={ENDINGS[kind].map((ending) => `.${ending}`).join()}
        hidden
        onChange={bring}
      />
    </>
  );
}
