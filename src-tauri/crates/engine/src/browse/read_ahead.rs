//! Reading what the screens will need while the user looks at the first, so that no click waits.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use itertools::{Itertools, chain};
use termwise_ontology::Aspect;

use super::{Session, background};
use crate::results::Filter;
use crate::runs::{Report, RunRequest};

/// As many as a comparison starts with.
const LATEST_RUNS: usize = 6;

enum Step<'a> {
    Aspect(&'a Report, Aspect),
    Predictions { of: &'a Report, aspect: Aspect, specific: bool },
    Ontology,
    Sources,
    Evidence(&'a RunRequest),
    Overlap,
    Problems,
}

impl Session {
    /// Stops when it is asked anew. Whatever fails here is reported by the screen that needs it.
    pub(super) fn read_ahead(&self, run: Option<String>, aspect: Aspect) -> Result<()> {
        let reading = self.readings.fetch_add(1, Relaxed) + 1;
        let reports = self.overview()?.map(|overview| overview.runs).unwrap_or_default();
        let shown = reports.iter().find(|report| Some(&report.run) == run.as_ref());
        // A click may need the very thing that is being read, so this is not held to a job's cores.
        background::threads(None)?.install(|| {
            let steps = steps(&reports, shown, aspect);
            steps
                .take_while(|_| self.readings.load(Relaxed) == reading)
                .for_each(|step| _ = self.read(step));
        });
        Ok(())
    }

    fn read(&self, step: Step) -> Result<()> {
        let open = self.open()?;
        match step {
            Step::Aspect(of, aspect) => open.run(&of.run)?.aspect(aspect).map(drop),
            Step::Predictions { of, aspect, specific } => {
                let (run, filter) = (open.run(&of.run)?, Filter { specific, ..Filter::default() });
                open.gauge(&run, aspect, &filter).map(drop)
            }
            Step::Ontology => open.ontology().map(drop),
            Step::Sources => open.info().and(open.shapes()).map(drop),
            Step::Evidence(request) => open.evidence(request).map(drop),
            Step::Overlap => open.evidence(&RunRequest::default()).map(drop),
            Step::Problems => open.problems().map(drop),
        }
    }
}

/// What is likely to be wanted soonest comes first.
fn steps<'a>(
    reports: &'a [Report],
    shown: Option<&'a Report>,
    first: Aspect,
) -> impl Iterator<Item = Step<'a>> {
    let aspects =
        shown.into_iter().flat_map(|of| of.aspects.keys().map(move |&aspect| (of, aspect)));
    let aspects = aspects.sorted_by_key(|&(_, aspect)| aspect != first);
    let predictions = |specific| move |(of, aspect)| Step::Predictions { of, aspect, specific };
    chain![
        aspects.clone().map(|(of, aspect)| Step::Aspect(of, aspect)),
        aspects.clone().take(1).map(predictions(true)),
        [Step::Ontology, Step::Sources],
        aspects.clone().skip(1).map(predictions(true)),
        shown.map(|report| Step::Evidence(&report.request)),
        aspects.map(predictions(false)),
        reports.iter().rev().take(LATEST_RUNS).map(move |of| Step::Aspect(of, first)),
        [Step::Overlap, Step::Problems],
    ]
}
