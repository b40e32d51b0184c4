//! The window lists genes with the same scores together, where an export takes each on its own.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use serde_json::{Value, json};
use termwise_engine::browse::Session;

use super::{exported, gaf, ontology, rule_out_in_fungi, scores};
use crate::scratch::Scratch;

/// Genes that have the same scores but for a weak one, and differ in their labels and species.
fn twins() -> Scratch {
    let known = gaf([("a", "", 2), ("c", "", 8), ("c", "NOT", 4), ("d", "", 2), ("d", "NOT", 4)]);
    let known = known + &gaf([("b", "", 4)]).replace("4932", "9606");
    let genes = ["a", "u1", "b", "c", "u2", "d"];
    let shared = iproduct!(genes, [(2, 0.6), (3, 0.7), (4, 0.2)]);
    let shared = shared.map(|(gene, (term, score))| (gene, term, score));
    let predicted = scores(shared.chain([("b", 8, 0.05), ("u2", 8, 0.001)]));
    let scratch = Scratch::new();
    scratch.write("go.obo", ontology()).write("known.gaf", known).write("tool.tsv", predicted);
    scratch.ok("import p.termwise go.obo known.gaf");
    rule_out_in_fungi(&scratch, 3);
    scratch.ok("score p.termwise tool.tsv");
    scratch
}

#[tokio::test]
async fn the_window_lists_what_an_export_writes() {
    let (scratch, session) = (twins(), Arc::new(Session::default()));
    let ask = async |name: &str, request| -> Value {
        let answer = Arc::clone(&session).ask(name.to_owned(), request).await;
        serde_json::from_str(&answer.unwrap()).unwrap()
    };
    ask("open_project", json!({ "path": scratch.path("p.termwise") })).await;
    for (score, specific, new) in iproduct!([0.0, 0.01, 0.1, 0.65], [false, true], [false, true]) {
        let filter = json!({ "cut_off": { "score": score }, "specific": specific, "new": new });
        let order = json!({ "by": "score", "descending": true });
        let request =
            json!({ "run": "tool", "aspect": "bp", "filter": filter, "order": order, "offset": 0 });
        let page = ask("predictions", request).await;
        let shown = page["rows"].as_array().unwrap().iter().map(|row| {
            let id = |named: &str| row[named]["id"].as_str().unwrap();
            format!("{} {} {}", row["score"], id("gene"), id("term"))
        });
        let shown = shown.collect_vec();
        assert!(shown.iter().rev().map(|row| row.split(' ').next()).is_sorted(), "{shown:?}");

        let flags = [("--specific", specific), ("--new", new)];
        let flags = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).join(" ");
        let options = format!("--aspect bp --min-score {score} {flags}");
        let rows = exported(&scratch, &options).into_iter();
        let written = rows.map(|row| format!("{} {} {}", row["score"], row["gene"], row["term"]));
        let sorted = |rows: Vec<String>| rows.into_iter().sorted().collect_vec();
        assert_eq!(sorted(shown), sorted(written.collect()), "{options}");

        let notes = page["summary"]["notes"].to_string();
        assert!(notes.contains("3 predictions are left out as impossible"), "{notes}");
        assert_eq!(notes.contains("2 predictions contradict a NOT"), score < 0.2, "{notes}");
    }
}
