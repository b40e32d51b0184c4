import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { BASELINE_LABEL } from "../../charts/Chart";
import { toCells } from "../../charts/saving";
import { Button } from "../../design/controls";
import { counted, decimal, signed } from "../../design/format";
import { Card, Failure, Notes } from "../../design/surfaces";
import { type Column, Table } from "../../design/Table";
import { useSettled } from "../../design/useSettled";
import {
  type Aspect,
  type Difference,
  type Estimate,
  type Headline,
  METRICS,
  type Report,
} from "../../engine/contract";
import { question } from "../../engine/hooks";
import { saveAs } from "../../shell/commands";
import { HEADLINE } from "../metrics";

interface Row extends Partial<Headline<Estimate>> {
  run: string;
  difference?: Headline<Difference> | null;
}

const COLUMNS: Column<Row>[] = [
  { title: "Run", cell: ({ run }) => run },
  ...HEADLINE.map((metric): Column<Row> => ({
    ...METRICS[metric],
    numeric: true,
    width: "17%",
    cell: (row) => <Cell figure={row[metric]} test={row.difference?.[metric]} />,
  })),
];

/** Paired tests take seconds on a large genome, so each run's own figures stand in until then. */
export function Figures({ reports, aspect }: { reports: Report[]; aspect: Aspect }) {
  const runs = reports.map(({ run }) => run);
  // The tests take every core, so they wait until the curves are drawn and the ticking has stopped.
  const enabled = String(useSettled(runs, [])) === String(runs);
  const comparison = useQuery({ ...question("compare", { runs }), enabled });
  const paired = comparison.data?.aspects[aspect];
  const rows: Row[] = [
    ...(paired?.runs ??
      reports.map(({ run, aspects }) => ({ run, ...aspects[aspect]?.intervals }))),
    { run: BASELINE_LABEL, ...paired?.baseline },
  ];
  const save = () =>
    saveAs("comparison", "tsv", "save_table", (file) => ({ file, rows: cells(rows) }));
  return (
    <>
      <Card
        title={
          paired
            ? `On the ${counted(paired.genes, "gene")} that every run scored`
            : "Each run on its own genes"
        }
        about={
          comparison.isPending
            ? "Testing the differences…"
            : "Under each figure: its difference from the first run, with a paired bootstrap test; or its 95% interval."
        }
        actions={
          <Button look="quiet" icon={Download} disabled={!paired} onClick={save}>
            Save table…
          </Button>
        }
      >
        <Table label="Figures of the runs" columns={COLUMNS} rows={rows} />
      </Card>
      <Failure error={comparison.error} />
      <Notes notes={comparison.data?.notes ?? []} />
    </>
  );
}

function Cell({ figure, test }: { figure?: Estimate; test?: Difference }) {
  // Without a figure, the line keeps its height.
  const interval = figure ? `${decimal(figure.low, 3)}–${decimal(figure.high, 3)}` : "\u00a0";
  return (
    <>
      <strong>{decimal(figure?.value, 3)}</strong>
      <div className="small muted">
        {test
          ? `${signed(test.value)}, p ${test.p_value < 0.01 ? "< 0.01" : `= ${decimal(test.p_value)}`}`
          : interval}
      </div>
    </>
  );
}

function cells(rows: Row[]) {
  const line = (row: Row, metric: (typeof HEADLINE)[number]) => ({
    run: row.run,
    metric,
    ...row[metric],
    difference: row.difference?.[metric].value ?? null,
    p_value: row.difference?.[metric].p_value ?? null,
  });
  return toCells(rows.flatMap((row) => HEADLINE.map((metric) => line(row, metric))));
}
