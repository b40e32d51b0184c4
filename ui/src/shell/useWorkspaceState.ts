import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { Aspect } from "../engine/contract";
import { ask } from "../engine/door";
import { answers, OVERVIEW } from "../engine/hooks";
import { prefetchPictures } from "../screens/data/pictures";
import { currentPlace, go } from "./navigation";
import { aspectsOf, forgetAll, type Workspace } from "./workspace";

/** The same object until something in it changes, because every screen redraws when it does. */
export function useWorkspaceState(offerFiles: Workspace["offerFiles"]): Workspace {
  // No project is open at first. Asking would race with the opening of one.
  const project = useQuery({ ...OVERVIEW, initialData: null }).data ?? null;
  const [runName, showRun] = useState<string>();
  const [chosenAspect, showAspect] = useState<Aspect>("bp");
  const run = project?.runs.find(({ run }) => run === runName) ?? project?.runs.at(-1) ?? null;
  const aspects = run ? aspectsOf(run) : [];
  const aspect = aspects.includes(chosenAspect) ? chosenAspect : (aspects[0] ?? "all");

  const [revision, name] = [project?.revision, run?.run ?? null];
  useEffect(() => {
    if (!revision) return;
    void Promise.allSettled([ask("read_ahead", { run: name, aspect }).then(prefetchPictures)]);
  }, [revision, name, aspect]);

  return useMemo(() => {
    async function openProject(path: string | null) {
      const opened = await ask("open_project", { path });
      await answers.cancelQueries(OVERVIEW);
      forgetAll();
      showRun(undefined);
      answers.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "overview" });
      answers.setQueryData(OVERVIEW.queryKey, opened);
      // The references for a proteome are gathered from that screen.
      if (currentPlace().screen === "annotate") return;
      go({ screen: opened ? (opened.runs.length > 0 ? "evaluation" : "data") : "start" });
    }
    return { project, run, aspect, showRun, showAspect, openProject, offerFiles };
  }, [project, run, aspect, offerFiles]);
}
