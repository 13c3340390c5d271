import { InputError } from "../../../core/errors.ts";
import { childNamed, childrenNamed, EXPORT_AGAIN, type FbxRecord, propertiesOf } from "./record.ts";

/** An object that is connected to another, or to one of its properties. */
export interface Link {
  readonly object: FbxRecord;
  readonly property: string;
}

/** A binary file writes the name before the class, and a text file after it. */
export function nameOf({ values }: FbxRecord): string {
  const title = String(values[1] ?? "");
  return title.includes("\0") ? title.slice(0, title.indexOf("\0")) : title.replace(/^\w+::/, "");
}

/** An FBX file's objects, and the connections that make a scene of them. */
export class FbxScene {
  private readonly byId: Map<string, FbxRecord>;
  private readonly inputs = new Map<FbxRecord, Link[]>();
  private readonly outputs = new Map<FbxRecord, Link[]>();
  private readonly modelDefaults: Map<string, number[]>;
  readonly ticksASecond: number;

  constructor(root: FbxRecord, file: string) {
    const [objects, connections] = ["Objects", "Connections"].map((name) => {
      const section = childNamed(root, name);
      if (section) return section;
      throw new InputError({ file }, `The file is cut off: it has no ${name} section.`, EXPORT_AGAIN);
    });
    this.byId = new Map(objects.children.map((object) => [String(object.values[0]), object]));
    const add = (links: Map<FbxRecord, Link[]>, to: FbxRecord, link: Link): unknown =>
      links.get(to)?.push(link) ?? links.set(to, [link]);
    for (const { values } of connections.children) {
      const [from, to, property] = [this.object(values[1]), this.object(values[2]), String(values[3] ?? "")];
      if (!from || !to) continue;
      add(this.inputs, to, { object: from, property });
      add(this.outputs, from, { object: to, property });
    }
    const models = childrenNamed(childNamed(root, "Definitions"), "ObjectType").find(
      ({ values }) => values[0] === "Model",
    );
    this.modelDefaults = propertiesOf(childNamed(models, "PropertyTemplate"));
    // Files from 2019.5 on may opt in to a coarser clock.
    const clock = childNamed(childNamed(childNamed(root, "FBXHeaderExtension"), "OtherFlags"), "TCDefinition");
    this.ticksASecond = clock?.values[0] === 0 ? 141_120_000 : 46_186_158_000;
  }

  object(id: unknown): FbxRecord | undefined {
    return this.byId.get(String(id));
  }

  all(kind: string): FbxRecord[] {
    return [...this.byId.values()].filter(({ name }) => name === kind);
  }

  /** The objects of that kind that hang from this one. */
  below(object: FbxRecord, kind: string): Link[] {
    return (this.inputs.get(object) ?? []).filter((link) => link.object.name === kind);
  }

  above(object: FbxRecord, kind: string): Link[] {
    return (this.outputs.get(object) ?? []).filter((link) => link.object.name === kind);
  }

  /** A link to a property, such as a camera's aim, makes no parent or child. */
  parentOf(model: FbxRecord): FbxRecord | undefined {
    return this.above(model, "Model").find(({ property }) => !property)?.object;
  }

  childrenOf(model: FbxRecord): FbxRecord[] {
    return this.below(model, "Model").flatMap(({ object, property }) => (property ? [] : object));
  }

  modelProperties(model: FbxRecord): Map<string, number[]> {
    return new Map([...this.modelDefaults, ...propertiesOf(model)]);
  }
}
