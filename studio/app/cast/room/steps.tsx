// What each of the kit's three steps makes of the character.
import type { JSX } from "preact";
import type { Row, Steps } from "../../../../farm/kit/steps.ts";
import { useAnswer } from "../../forms/asked.ts";
import { labelOf } from "../../forms/words.ts";
import { Progress } from "../../shell/controls/index.ts";
import { drawn, who } from "../fitting.ts";

function Cell({ value, brief }: { value: string | number; brief: boolean }): JSX.Element {
  if (typeof value === "number") return <td class="figure">{value.toLocaleString("en-GB")}</td>;
  const isColour = /^#\w{6}$/.test(value);
  return (
    <td title={value}>
      {isColour && <span class="swatch" style={{ background: value }} />}
      {!(isColour && brief) && value}
    </td>
  );
}

function Step({ title, what, rows = [] }: { title: string; what: string; rows?: readonly Row[] }): JSX.Element {
  const columns = Object.keys(rows[0] ?? {}).filter((key) => key !== "tags" && rows.some((row) => row[key] !== ""));
  return (
    <section aria-label={title}>
      <h3>
        {title} <span class="quiet">{what}</span>
      </h3>
      <div class="rows">
        {rows.length === 0 && <Progress label="Building the mesh" />}
        <table>
          <thead>
            <tr>
              {columns.map((key) => (
                <th key={key} class={typeof rows[0][key] === "number" ? "figure" : undefined}>
                  {labelOf(key).replace(/ mm$/, ", mm")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row[columns[0]]}>
                {columns.map((key) => (
                  <Cell key={key} value={row[key]} brief={columns.length > 2} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

export function StepsDrawer(): JSX.Element {
  const steps = useAnswer<Steps>("cast/steps", who.value, JSON.stringify(drawn.value));

  const strings = Object.entries(steps?.strings ?? drawn.value).map(([feature, value]) => ({ feature, value }));
  return (
    <div class="cast-steps">
      <Step title="1. Strings" what="from the seed" rows={strings} />
      <Step title="2. Parts" what="from the strings" rows={steps?.parts} />
      <Step title="3. Mesh" what="from the parts, at each level" rows={steps?.mesh} />
    </div>
  );
}
