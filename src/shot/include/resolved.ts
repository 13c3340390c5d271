import { relative } from "node:path";
import { Document, isMap, isNode, isScalar, isSeq, visit } from "yaml";
import type { KeyPath } from "../explain.ts";
import type { MergedData } from "./merge.ts";

/** The merged shot as YAML. A comment on each value gives the file and line that wrote it, as named from `folder`. */
export function formatResolved({ data, placeOf }: MergedData, folder: string): string {
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = true;
    },
  });
  const annotate = (node: unknown, path: KeyPath): void => {
    if (isMap(node) && node.items.length > 0) {
      for (const { key, value } of node.items) annotate(value, [...path, String(isScalar(key) ? key.value : key)]);
    } else if (isSeq(node) && node.items.some(isMap)) {
      node.flow = false;
      for (const [index, item] of node.items.entries()) {
        if (isMap(item)) item.flow = true;
        comment(item, [...path, index]);
      }
    } else comment(node, path);
  };
  const comment = (node: unknown, path: KeyPath): void => {
    const { file, line } = placeOf(path);
    if (isNode(node)) node.comment = ` ${relative(folder, file)}:${line}`;
  };
  annotate(document.contents, []);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
