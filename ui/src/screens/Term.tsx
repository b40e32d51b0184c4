import { noop } from "@tanstack/react-query";
import { useEffect } from "react";
import { Curves, withBaseline } from "../charts/Curves";
import { TermGraph } from "../charts/TermGraph";
import { Button } from "../design/controls";
import { count, decimal, multiple } from "../design/format";
import { Card, Facts, Failure, Loaded, Notice, Page } from "../design/surfaces";
import { Table } from "../design/Table";
import { Tile } from "../design/Tile";
import {
  type Aspect,
  ASPECT_TITLES,
  type TermDetails,
  type TermInRun,
  type TermName,
  type TermRow,
} from "../engine/contract";
import { answers, pages, useAnswer, usePages } from "../engine/hooks";
import { OutsideLink, TermLink, termTitle } from "../shell/links";
import { useWorkspace } from "../shell/workspace";
import { TERM_FIGURES } from "./metrics";
import { CANDIDATE_COLUMNS } from "./predictions/columns";
import { candidatesFor, showPredictions } from "./predictions/filter";

const CANDIDATES_SHOWN = 8;

function candidatesRequest(run: string, aspect: Aspect, id: string) {
  const { filter, order } = candidatesFor({ id, name: "" });
  return { run, aspect, filter, order };
}

export function Term({ id }: { id: string }) {
  const { run: report, aspect: shownAspect } = useWorkspace();
  const run = report?.run;
  const details = useAnswer("term", { id });
  const results = useAnswer("term_in_run", run ? { run, id } : null);
  const { term, aspect } = details.data ?? {};
  // The term is nearly always of the aspect on show, so its candidates need not wait to be sure.
  useEffect(() => {
    if (!run) return;
    answers
      .infiniteQuery(pages("predictions", candidatesRequest(run, shownAspect, id)))
      .catch(noop);
  }, [run, shownAspect, id]);
  return (
    <Page
      title={term ? termTitle(term) : id}
      about={term && aspect && `${term.id} · ${ASPECT_TITLES[aspect]}`}
      actions={id.startsWith("GO:") && <OutsideLink site="AmiGO" id={id} />}
    >
      <Loaded query={details}>{(details) => <Meaning {...details} />}</Loaded>
      {run && (
        <Loaded query={results}>
          {(results) =>
            results ? (
              <Results run={run} {...results} />
            ) : (
              <Notice>
                No labelled gene of the run {run} has this term, so it is not predicted.
              </Notice>
            )
          }
        </Loaded>
      )}
      {details.data && !results.isLoading && <Surroundings {...details.data} />}
    </Page>
  );
}

export function TermList({ terms }: { terms: TermName[] }) {
  return (
    <ul className="index">
      {terms.map((term) => (
        <li key={term.id}>
          <TermLink term={term} />
        </li>
      ))}
    </ul>
  );
}

function Meaning({ obsolete, definition, synonyms, replaced_by, consider }: TermDetails) {
  return (
    <>
      {obsolete && <Notice tone="warning">This term is obsolete in the project's ontology.</Notice>}
      {definition && <p className="lead">{definition}</p>}
      <Facts
        facts={[
          ["Also called", synonyms.join("; ")],
          ["Replaced by", replaced_by.length > 0 && <TermList terms={replaced_by} />],
          ["Consider", consider.length > 0 && <TermList terms={consider} />],
        ]}
      />
    </>
  );
}

function Results({ run, row, curves, rules }: TermInRun & { run: string }) {
  const baseline = (value: number | null) =>
    `baseline ${decimal(value, value !== null && value < 0.01 ? 3 : 2)}`;
  return (
    <>
      <div className="columns figures">
        <Tile {...TERM_FIGURES.genes} figure={count(row.genes)} />
        <Tile {...TERM_FIGURES.auc} figure={decimal(row.auc)} aside={baseline(row.baseline_auc)} />
        <Tile
          {...TERM_FIGURES.auprc}
          figure={decimal(row.auprc)}
          aside={baseline(row.baseline_auprc)}
        />
        <Tile {...TERM_FIGURES.lift} figure={multiple(row.lift)} />
      </div>
      <Candidates run={run} row={row} />
      {curves.method.length > 0 && <Curves series={withBaseline(run, curves)} threshold={0.5} />}
      {rules.length > 0 && (
        <Card title="The tree's rules">
          <pre className="scrolling" tabIndex={0}>
            {rules.join("\n")}
          </pre>
        </Card>
      )}
    </>
  );
}

function Candidates({ run, row }: { run: string; row: TermRow }) {
  const { showAspect } = useWorkspace();
  function showAll() {
    showAspect(row.aspect);
    showPredictions(candidatesFor({ id: row.term, name: row.name }));
  }
  const candidates = usePages("predictions", candidatesRequest(run, row.aspect, row.term));
  return (
    <Card
      title="Best candidates"
      about="The genes that score highest among those not yet known to have the term."
      actions={<Button onClick={showAll}>All candidates</Button>}
    >
      <Failure error={candidates.error} />
      {candidates.total === undefined && !candidates.error && <div className="awaited" />}
      {candidates.total === 0 && <p className="muted">No further gene scores for this term.</p>}
      {candidates.rows.length > 0 && (
        <Table
          label="Best candidates"
          columns={CANDIDATE_COLUMNS}
          rows={candidates.rows.slice(0, CANDIDATES_SHOWN)}
        />
      )}
    </Card>
  );
}

function Surroundings({ term, graph, children }: TermDetails) {
  return (
    <>
      <TermGraph
        title="Ancestors"
        about="From the general to the specific. A solid line is “is a”; a dashed one is “part of”."
        nodes={graph}
        focus={term.id}
      />
      {children.length > 0 && (
        <Card title="Children">
          <TermList terms={children} />
        </Card>
      )}
    </>
  );
}
