import * as Plot from "@observablehq/plot";
import { noop } from "@tanstack/react-query";
import { Chart, seriesColour } from "../../charts/Chart";
import { columnAxis } from "../../charts/Profiles";
import { count, percent, shortened } from "../../design/format";
import { Loaded } from "../../design/surfaces";
import type { SourceSummary } from "../../engine/contract";
import { answers, question, useAnswer } from "../../engine/hooks";

const [LOW, HIGH] = [seriesColour(0), seriesColour(1)];

export const hasHeatMap = ({ kind }: SourceSummary) => kind === "table" || kind === "arff";

/** A heat map takes a reading of its whole table. */
export async function prefetchPictures() {
  const { sources, missing } = await answers.query(question("sources", {}));
  if (missing.length === 0) await answers.query(question("overlap", {})).catch(noop);
  for (const { id } of sources.filter(hasHeatMap)) {
    await answers.query(question("heat_map", { source: id }));
  }
}

export function HeatMap({ source }: { source: SourceSummary }) {
  const table = useAnswer("heat_map", { source: source.id }).data;
  if (!table) return null;
  const cells = table.columns.flatMap((column, x) => {
    const values = table.rows.map(([, values]) => values[x] ?? null);
    const present = values.filter((value) => value !== null);
    const mean = present.reduce((sum, value) => sum + value, 0) / present.length;
    const reach = Math.max(...present.map((value) => Math.abs(value - mean))) || 1;
    return table.rows.map(([gene], y) => {
      const value = values[y] ?? null;
      const shade = ((value ?? mean) - mean) / reach;
      return { gene, column, value, x, y, fill: shade < 0 ? LOW : HIGH, strength: Math.abs(shade) };
    });
  });
  return (
    <Chart
      title={`${source.name}: a sample`}
      about="Genes from all over the table, ordered by the column in which they peak."
      legend={[
        ["Below the column's mean", LOW],
        ["Above it", HIGH],
      ]}
      numbers={cells.map(({ gene, column, value }) => ({ gene, column, value }))}
      plot={{
        marginLeft: 22,
        padding: 0,
        x: { ...columnAxis(table.columns), round: false },
        y: { label: `${table.rows.length} genes`, ticks: [], round: false },
        color: { type: "identity" },
        marks: [Plot.cell(cells, { x: "x", y: "y", fill: "fill", fillOpacity: "strength" })],
      }}
    />
  );
}

export function OverlapChart() {
  return (
    <Loaded query={useAnswer("overlap", {})}>
      {({ sets, shared }) => {
        const cells = shared.flatMap((row, y) =>
          row.map((genes, x) => ({ x, y, genes, share: genes / (row[y] ?? genes) })),
        );

        return (
          <Chart
            title="Overlap between sources"
            about="Of the genes in each row, the share that is also in the column."
            numbers={cells.map(({ x, y, genes }) => ({
              of: sets[y] ?? "",
              in: sets[x] ?? "",
              genes,
            }))}
            plot={{
              marginLeft: 160,
              padding: 0.04,
              x: { label: "Also in source", tickFormat: (place: number) => String(place + 1) },
              y: {
                label: null,
                tickFormat: (place: number) => `${shortened(sets[place] ?? "", 22)} (${place + 1})`,
              },

              marks: [
                Plot.cell(cells, {
                  x: "x",
                  y: "y",
                  fill: LOW,
                  fillOpacity: cells.map(({ share }) => 0.03 + share / 3),
                  rx: 3,
                }),
                Plot.text(cells, {
                  x: "x",
                  y: "y",
                  fill: "var(--ink)",
                  text: ({ x, y, genes, share }: (typeof cells)[number]) =>
                    x === y ? count(genes) : percent(share),
                }),
              ],
            }}
          />
        );
      }}
    </Loaded>
  );
}
