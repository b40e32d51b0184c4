use std::process::Command;

use super::families::*;
use crate::scratch::Scratch;

/// Three columns that tell the families apart, for the genes of these species.
fn table(species: &[usize]) -> String {
    let row = |(id, family, member): (String, usize, usize)| {
        let values = noise(family).zip(noise(member)).map(|(shared, own)| shared % 900 + own % 300);
        format!("{id}{}\n", values.take(3).map(|value| format!("\t{value}")).collect::<String>())
    };
    format!(
        "gene\theat\tcold\tsalt\n{}",
        species.iter().flat_map(|&each| genes(each)).map(row).collect::<String>()
    )
}

/// A run on a table of the known and the new genes, and its model as `m`.
fn table_model(import_options: &str, method: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("go.obo", ontology()).write("known.gaf", annotations(1, 9606));
    scratch.write("all.tsv", table(&[1, 9])).write("new.tsv", table(&[9]));
    scratch.ok("import p go.obo known.gaf");
    scratch.ok(&format!("import p all.tsv {import_options}"));
    scratch.ok(&format!("run p --method {method}"));
    scratch.ok("export p --format model -o m");
    scratch
}

#[track_caller]
fn assert_as_in_the_project(scratch: &Scratch, inputs: &str, filter: &str) {
    let exported = scratch.ok(&format!("export p -o - {filter}"));
    let predicted = scratch.ok(&format!("predict m {inputs} -o - {filter}"));
    assert!(rows_of_new_genes(&exported).len() >= 30, "{exported}");
    assert_eq!(rows_of_new_genes(&predicted), rows_of_new_genes(&exported));
}

#[test]
fn proteins_get_the_rows_that_they_would_get_in_the_project() {
    let scratch = project();
    copy_tiny_model(&scratch, "tiny");
    scratch.ok("import p new.faa");
    scratch.ok("embed p --model tiny");
    scratch.ok("run p");
    scratch.ok("remove p known --kind sequences");
    scratch.ok("export p --format model -o m");
    assert_as_in_the_project(&scratch, "new.faa", "--min-score 0.01");
    assert_as_in_the_project(&scratch, "new.faa --threads 1", "--precision 0.8 --specific");

    std::fs::rename(scratch.path("tiny"), scratch.path("moved")).unwrap();
    assert!(scratch.fails("predict m new.faa -o out.tsv").contains("--language-model"));
    assert!(!scratch.path("out.tsv").exists());
    scratch.ok("predict m new.faa -o out.gaf --language-model moved --taxon 6239");
    assert!(scratch.read("out.gaf").contains("\tUniProtKB:P1"), "homologs support the terms");

    let mut other_weights = tiny_model("model.safetensors");
    *other_weights.last_mut().unwrap() ^= 1;
    scratch.write("moved/model.safetensors", other_weights);
    assert!(scratch.fails("predict m new.faa -o - --language-model moved").contains("SHA-256"));
}

#[test]
fn a_model_that_never_saw_the_proteins_scores_them_the_same() {
    let scratch = project();
    scratch.ok("run p");
    scratch.ok("export p --format model -o m");
    scratch.ok("import p new.faa");
    scratch.ok("remove-run p auto");
    scratch.ok("run p");
    assert_as_in_the_project(&scratch, "new.faa", "");
}

#[test]
fn tables_get_the_rows_that_they_would_get_in_the_project() {
    for method in ["auto", "ml-knn", "ml-svm", "em", "clus-hmc", "forest"] {
        assert_as_in_the_project(&table_model("", method), "new.tsv", "");
    }
}

#[test]
fn logarithms_are_taken_if_the_import_took_them_and_the_table_has_none() {
    let scratch = table_model("--log", "ml-knn");
    assert_as_in_the_project(&scratch, "new.tsv", "");
    scratch.write("logs.tsv", "gene\tlog2(heat)\tlog2(cold)\tlog2(salt)\nnew\t-1.5\t9\t8\n");
    assert_eq!(scratch.json("predict m logs.tsv -o out.tsv")["genes"], 1);
}

#[test]
fn columns_go_by_name_and_a_missing_one_is_an_error() {
    let scratch = table_model("", "ml-knn");
    let rearranged = |order: &[usize]| {
        let line = |row: &str| {
            order.iter().map(|&at| row.split('\t').nth(at).unwrap()).collect::<Vec<_>>().join(";")
        };
        table(&[9]).lines().map(line).collect::<Vec<_>>().join("\r\n")
    };
    scratch
        .write("turned.csv", rearranged(&[0, 3, 1, 2]))
        .write("short.csv", rearranged(&[0, 1, 2]));
    assert_as_in_the_project(&scratch, "turned.csv", "");
    let message = scratch.fails("predict m short.csv -o out.tsv");
    assert!(message.contains("short") && message.contains("salt"), "{message}");
    scratch.write("new.faa", fasta(9));
    assert!(scratch.fails("predict m new.faa -o out.tsv").contains("all (table)"));
    assert!(!scratch.path("out.tsv").exists());
    assert!(scratch.fails("predict m new.tsv -o new.tsv").contains("one of the inputs"));
    assert!(scratch.fails("predict m new.tsv -o m").contains("one of the inputs"));
}

#[test]
fn a_long_table_is_scored_in_parts_and_a_far_repeat_is_still_one_gene() {
    let scratch = table_model("", "ml-knn");
    let rows: String =
        (0..5000).map(|gene| format!("n{gene}\t{}\t{}\t7\n", gene % 900, gene % 700)).collect();
    scratch.write("long.tsv", format!("gene\theat\tcold\tsalt\n{rows}"));
    scratch.write("repeat.tsv", format!("gene\theat\tcold\tsalt\n{rows}n0\t0\t0\t7\n"));
    assert_eq!(scratch.json("predict m long.tsv -o parts.tsv")["genes"], 5000);
    assert_eq!(scratch.json("predict m repeat.tsv -o whole.tsv")["genes"], 5000);
    assert!(scratch.read("parts.tsv") == scratch.read("whole.tsv"));
}

#[test]
fn terms_that_are_impossible_in_the_species_are_left_out() {
    let scratch = table_model("", "auto");
    scratch
        .write("rules.obo", super::downloads::CONSTRAINTS)
        .write("taxa.obo", super::downloads::TAXONOMY);
    scratch.ok("import p rules.obo taxa.obo");
    scratch.ok("export p --format model -o m");
    let has_term =
        |options| scratch.ok(&format!("predict m new.tsv -o - {options}")).contains(&term(1));
    assert!(has_term("--taxon 9606") && has_term("--taxon 559292 --keep-impossible"));
    assert!(!has_term("--taxon 559292"));
}

#[test]
fn a_foreign_newer_or_damaged_model_is_refused_by_name() {
    let scratch = table_model("", "ml-knn");
    let whole = std::fs::read(scratch.path("m")).unwrap();
    let changed = |place: usize| {
        let mut bytes = whole.clone();
        bytes[place] ^= 4;
        bytes
    };
    for (bytes, fault) in [
        (std::fs::read(scratch.path("p")).unwrap(), "is not a Termwise model"),
        (Vec::new(), "is not a Termwise model"),
        (changed(16), "was written by a newer version"),
        (changed(whole.len() / 2), "is damaged"),
        (whole[..whole.len() - 1].to_vec(), "is damaged"),
    ] {
        let message = scratch.write("bad.model", bytes).fails("predict bad.model new.tsv -o -");
        assert!(message.contains(&format!("bad.model {fault}")), "{message}");
    }
}

#[test]
#[ignore = "needs snakemake"]
fn the_workflow_equals_a_single_run() {
    let scratch = project();
    scratch.ok("run p");
    scratch.ok("export p --format model -o m");
    scratch.ok("predict m new.faa -o single.tsv --specific");
    let termwise = format!("termwise={}", assert_cmd::cargo::cargo_bin("termwise").display());
    let output = Command::new("snakemake")
        .current_dir(scratch.path(""))
        .env("TERMWISE_HOME", scratch.path("home"))
        .args(["-s", concat!(env!("CARGO_MANIFEST_DIR"), "/workflow/Snakefile"), "--cores", "2"])
        .args([
            "--config",
            "model=m",
            "fasta=new.faa",
            "shard_size=15",
            "options=--specific",
            &termwise,
        ])
        .output()
        .expect("snakemake is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(scratch.path("predictions.tsv.shards/predictions/000002.tsv").exists());
    assert_eq!(scratch.read("predictions.tsv"), scratch.read("single.tsv"));
}
