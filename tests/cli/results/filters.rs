use super::{pairs, rule_out_in_fungi, scored};

#[test]
fn each_filter_keeps_what_it_says() {
    let scratch = scored();
    let cases = [
        ("--min-score 0.8", "a:2 a:1 u1:1 u1:3"),
        ("--min-score 0.35 --aspect mf", "SEPT2:5"),
        ("--specific --gene u1", "u1:3 u1:6 u1:7"),
        ("--specific --gene u1 --min-score 0.81", "u1:1"),
        ("--new --gene AP", "a:3 a:4"),
        ("--held-out", "a:2 a:1 a:3 SEPT2:5 a:4"),
        ("--uncharacterised --aspect bp", "u1:1 u1:3 '=1+1:8"),
        ("--term go:0000003", "u1:3 a:3"),
        ("--term Metabolism --descendants --specific", "a:2 u1:3 a:3"),
        ("--slim tiny --specific", "a:1 u1:1"),
        ("--gene-names symbol --term fermentation", "u1:3 ap:3"),
        ("--min-score 1", ""),
    ];
    for (options, expected) in cases {
        assert_eq!(pairs(&scratch, options), expected, "{options}");
    }
}

#[test]
fn terms_that_the_species_cannot_have_are_left_out() {
    let scratch = scored();
    rule_out_in_fungi(&scratch, 1);

    let both = "--aspect bp --gene a --gene u1";
    assert_eq!(pairs(&scratch, both), "u1:1 u1:3 a:4");
    assert_eq!(pairs(&scratch, &format!("{both} --taxon 4932")), "a:4");
    assert_eq!(pairs(&scratch, &format!("{both} --keep-impossible")), "a:2 a:1 u1:1 u1:3 a:3 a:4");
    let notes = scratch.json("export p.termwise -o out.tsv")["notes"].to_string();
    assert!(notes.contains("3 predictions are left out as impossible"), "{notes}");
}

#[test]
fn a_filter_that_cannot_be_met_is_named() {
    let scratch = scored();
    let refusals = [
        ("--gene nobody", "none of the genes"),
        ("--term GO:0009999", "none of the terms"),
        ("--slim absent", "absent"),
        ("--precision 0.5", "too few held-out genes"),
        ("--format model", "no model"),
        ("absent-run", "the runs are tool"),
    ];
    for (options, cause) in refusals {
        let message = scratch.fails(&format!("export p.termwise -o out.tsv {options}"));
        assert!(message.contains(cause), "{options}: {message}");
    }
    for misuse in
        ["--precision 80", "--min-score NaN", "--min-score 0.2 --precision 0.5", "--format pdf"]
    {
        scratch.ending_with(2, &format!("export p.termwise -o out.tsv {misuse}"));
    }
    assert!(!scratch.path("out.tsv").exists());
    let notes =
        scratch.json("export p.termwise -o out.tsv --gene a --gene nobody")["notes"].to_string();
    assert!(notes.contains("nobody"), "{notes}");
}
