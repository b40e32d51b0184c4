import * as Plot from "@observablehq/plot";
import { useQueries } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import {
  BASELINE,
  BASELINE_LABEL,
  Chart,
  diagonal,
  seriesColour,
  specks,
  unitAxis,
} from "../../charts/Chart";
import { Curves } from "../../charts/Curves";
import { Checkboxes, Select } from "../../design/controls";
import { count, counted, shortened } from "../../design/format";
import { Opener } from "../../design/Opener";
import { Empty, Page } from "../../design/surfaces";
import type { Aspect, TermPair } from "../../engine/contract";
import { question, useAnswer } from "../../engine/hooks";
import { AspectSwitch } from "../../shell/AspectSwitch";
import { termTitle } from "../../shell/links";
import { go } from "../../shell/navigation";
import { type InProject, useRemembered, useWorkspace } from "../../shell/workspace";
import { Figures } from "./Figures";
import { ScoreDialog } from "./ScoreDialog";

/** As many as there are colours. */
const CHOSEN_AT_FIRST = 6;

export function Compare({ project }: InProject) {
  const { run, aspect } = useWorkspace();
  const validated = project.runs
    .filter(({ aspects }) => aspects[aspect]?.baseline)
    .map(({ run }) => run);
  const [chosen, choose] = useRemembered<string[] | null>("compare", null);
  const runs =
    chosen?.filter((run) => validated.includes(run)) ?? validated.slice(-CHOSEN_AT_FIRST);
  return (
    <Page
      title="Compare"
      about="Which is better? Runs are tested against the first that you tick."
      actions={
        <>
          {run && <AspectSwitch report={run} aspect={aspect} />}
          <Opener icon={Plus} dialog={(close) => <ScoreDialog onClose={close} />}>
            Score another tool…
          </Opener>
        </>
      }
    >
      {validated.length > 1 && (
        <Checkboxes
          label="Runs"
          options={validated.map((run) => [run, run])}
          value={runs}
          onChange={choose}
        />
      )}
      {runs.length > 1 ? (
        <>
          <Figures
            reports={runs.flatMap((name) => project.runs.filter(({ run }) => run === name))}
            aspect={aspect}
          />
          <OverlaidCurves runs={runs} aspect={aspect} />
          <TermScatter key={aspect} runs={runs} aspect={aspect} />
        </>
      ) : (
        <Empty
          title="It takes two runs to compare"
          about="Make another validated run, or score a file of another tool's predictions."
        />
      )}
    </Page>
  );
}

interface Compared {
  runs: string[];
  aspect: Aspect;
}

function OverlaidCurves({ runs, aspect }: Compared) {
  const charts = useQueries({
    queries: runs.map((run) => question("evaluation", { run, aspect })),
  });
  if (charts.some(({ isPending }) => isPending)) return <div className="awaited" />;
  const series = runs.map((label, place) => ({
    label,
    colour: seriesColour(place),
    points: charts[place]?.data?.curves.method ?? [],
  }));
  const baseline = {
    label: BASELINE_LABEL,
    colour: BASELINE,
    points: charts[0]?.data?.curves.baseline ?? [],
  };
  return <Curves series={[...series, baseline]} />;
}

function TermScatter({ runs: [first = "", ...others], aspect }: Compared) {
  const [chosen, choose] = useState<string>();
  const second = others.find((run) => run === chosen) ?? others[0] ?? first;
  const pairs = useAnswer("term_pairs", { runs: [first, second], aspect }).data;
  if (!pairs) return null;
  const wins = pairs.filter(({ auc }) => auc[1] > auc[0]).length;
  const position = { x: ({ auc }: TermPair) => auc[0], y: ({ auc }: TermPair) => auc[1] };
  return (
    <Chart
      title="Term by term"
      about={`${second} beats ${first} on ${count(wins)} of ${counted(pairs.length, "term")}: those above the diagonal. Click one to open it.`}
      onPick={(pair) => go({ screen: "term", id: (pair as TermPair).term.id })}
      numbers={pairs.map(({ term, auc }) => ({
        ...term,
        [`AUC of ${first}`]: auc[0],
        [`AUC of ${second}`]: auc[1],
      }))}
      plot={{
        height: 360,
        x: unitAxis(`AUC of ${shortened(first, 40)}`),
        y: unitAxis(`AUC of ${shortened(second, 40)}`),
        marks: [
          diagonal(),
          specks(
            pairs.map(({ auc }) => auc),
            seriesColour(others.indexOf(second) + 1),
          ),
          Plot.tip(
            pairs,
            Plot.pointer({ ...position, title: ({ term }: TermPair) => termTitle(term) }),
          ),
        ],
      }}
      footer={
        others.length > 1 && (
          <label className="row">
            <span>Against {first}:</span>
            <Select value={second} options={others.map((run) => [run, run])} onChange={choose} />
          </label>
        )
      }
    />
  );
}
