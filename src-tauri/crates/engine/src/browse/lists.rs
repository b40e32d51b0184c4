//! A run's lists of predictions, and the parts that several of them share.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use termwise_ontology::Aspect;
use ts_rs::TS;

use super::cache::Cache;
use super::open_project::OpenProject;
use super::open_run::OpenRun;
use super::page::{Leaders, Order};
use crate::results::{Candidate, Filter, Gauge, GeneList, Limits, Scores, Shortlist, Sieve};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PredictionKey {
    Gene,
    Term,
    Frequency,
    Score,
}

/// The first so many rows of a list.
#[derive(Clone, PartialEq)]
pub struct ListRequest {
    pub aspect: Aspect,
    pub filter: Filter,
    pub order: Order<PredictionKey>,
    pub length: usize,
}

#[derive(Default)]
pub struct Lists {
    latest: Cache<ListRequest, Shortlist, 4>,
    limits: Cache<Filter, Limits, 4>,
    /// They are small, and each term's page adds one.
    gauges: Cache<(Aspect, Filter), Gauge, 256>,
}

impl OpenProject {
    pub fn list(&self, run: &OpenRun, request: &ListRequest) -> Result<Arc<Shortlist>> {
        let &ListRequest { aspect, ref filter, order, length } = request;
        let open = run.aspect(aspect)?;
        let key = |gene: u32, &Candidate { term, score, .. }: &Candidate| {
            let chosen = match order.by {
                PredictionKey::Gene => run.gene_ranks[gene as usize],
                PredictionKey::Term => open.name_ranks[term as usize],
                PredictionKey::Frequency => open.saved.frequencies[term as usize].to_bits(),
                PredictionKey::Score => score.to_bits(),
            };
            (order.direct(chosen), Reverse(score.to_bits()), gene, term)
        };
        let offer = |leaders: &mut Leaders<_, _>, list: &GeneList| {
            for candidate in list.candidates {
                leaders.offer(key(list.gene, candidate), || list.row(candidate));
            }
        };
        run.lists.latest.get(request.clone(), || {
            let gauge = self.gauge(run, aspect, filter)?;
            let lead = |sieve: &Sieve| sieve.fold_list(&gauge, || Leaders::new(length), offer);
            let list = self.sift(run, aspect, filter, lead)??;
            Ok(list.with_rows(|parts| Leaders::of_all(parts, length)))
        })
    }

    /// Measuring one reads every score, so lists that differ in their genes or cut-off share it.
    pub fn gauge(&self, run: &OpenRun, aspect: Aspect, filter: &Filter) -> Result<Arc<Gauge>> {
        let filter = filter.for_gauge();
        let measure = || self.sift(run, aspect, &filter, Gauge::measure);
        run.lists.gauges.get((aspect, filter.clone()), measure)
    }

    fn sift<T>(
        &self,
        run: &OpenRun,
        aspect: Aspect,
        filter: &Filter,
        work: impl FnOnce(&Sieve) -> T,
    ) -> Result<T> {
        let ontology = || Ok(Arc::clone(&self.ontology()?.ontology));
        let load = || Limits::with_ontology(&run.project()?, &run.saved, filter, ontology);
        let limits = run.lists.limits.get(filter.for_limits(), load)?;
        let (open, scores) = (run.aspect(aspect)?, self.scores(run, aspect)?);
        let sieve = Sieve::new(&run.saved, &open.saved, Scores::Indexed(&scores), &limits, filter);
        Ok(work(&sieve.for_browsing()))
    }
}
