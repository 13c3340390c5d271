// The settings that name files in the shot's folder.

import type { JSX } from "preact";
import type { KeyPath } from "../../../src/shot/explain.ts";
import { freeName } from "../forms/words.ts";
import { Button, Hint, ICONS, Row, Section, Select } from "../shell/controls/index.ts";
import { edit, remove, set, shot, writtenAt } from "../shell/document.ts";
import { useFolderFiles } from "./folder-files.ts";

/** A file is given by its name, or by a map with that under `file`. */
type Named = string | { readonly file: string };

const nameOf = (named: Named | undefined): string => (typeof named === "object" ? named.file : (named ?? ""));

export function FileSelect(props: { label: string; path: KeyPath; endings: string; none: string }): JSX.Element {
  const { label, path, endings, none } = props;
  const [named, files] = [writtenAt<Named>(...path), useFolderFiles(endings)];
  return (
    <Select
      label={label}
      value={nameOf(named)}
      options={[["", none], ...new Set([nameOf(named) || [], files].flat())]}
      onChange={(name) =>
        edit(`Choose the ${label.toLowerCase()}`, [
          name ? set(typeof named === "object" ? [...path, "file"] : path, name) : remove(path),
        ])
      }
    />
  );
}

const Listed = ({ label, file, path }: { label: string; file: string; path: KeyPath }): JSX.Element => (
  <Row label={label} hint={file}>
    <span class="clipped">{file}</span>
    <Button label={`Remove ${file}`} icon={ICONS.close} onClick={() => edit(`Remove ${file}`, [remove(path)])} />
  </Row>
);

export function Scenery(): JSX.Element {
  const others = writtenAt<Named[]>("set", "files") ?? [];
  return (
    <Section title="Set">
      <FileSelect
        label="Model"
        path={["set", "file"]}
        endings="glb,gltf"
        none={others.length > 0 ? "None" : "Level ground"}
      />
      {others.map((each, index) => (
        <Listed key={nameOf(each)} label="Also" file={nameOf(each)} path={["set", "files", index]} />
      ))}
      <Hint>Put a glTF file in the shot's folder to stand the crowd on it.</Hint>
    </Section>
  );
}

export function Clips(): JSX.Element {
  const clips = Object.entries(writtenAt<Record<string, Named>>("clips") ?? {});
  const files = useFolderFiles("bvh,fbx,glb,gltf").filter((file) => !clips.some(([, each]) => nameOf(each) === file));
  const add = (file: string): unknown => {
    const stem = file.replace(/^.*\/|\.\w+$/g, "").replace(/[,*]/g, "-");
    const name = freeName(stem, Object.keys(shot.value.clips));
    return edit(`Add the clip ${name}`, [set(["clips", name], file)]);
  };
  return (
    <Section title="Clips">
      {clips.map(([name, each]) => (
        <Listed key={name} label={name} file={nameOf(each)} path={["clips", name]} />
      ))}
      {files.length > 0 && (
        <Select label="Add a clip" value="" options={[["", "Choose a file…"], ...files]} onChange={add} />
      )}
      <Hint>BVH, FBX and glTF files in the shot's folder can be played beside the built-in clips.</Hint>
    </Section>
  );
}
