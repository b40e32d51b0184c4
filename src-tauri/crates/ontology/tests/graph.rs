use termwise_ontology::*;

fn term(id: &str, parents: &[&str]) -> Term {
    let parents = parents.iter().map(|&id| Parent { id: id.into(), relation: Relation::IsA });
    Term { id: id.into(), parents: parents.collect(), ..Term::default() }
}

fn retired(id: &str, replaced_by: &[&str]) -> Term {
    let replaced_by = replaced_by.iter().map(|&id| id.into()).collect();
    Term { obsolete: true, replaced_by, consider: vec!["A".into()], ..term(id, &[]) }
}

/// C has the parents A and B, and D is under C.
fn diamond() -> Hierarchy {
    let terms = [("A", vec![]), ("B", vec![]), ("C", vec![0, 1]), ("D", vec![2])];
    Hierarchy::new(terms.map(|(id, parents)| (id.to_owned(), parents)))
}

#[test]
fn old_ids_lead_to_current_terms() {
    let ontology = Ontology::new(vec![
        term("R", &[]),
        Term { alt_ids: vec!["A2".into()], ..term("A", &["R"]) },
        retired("OLDER", &["OLD"]),
        retired("OLD", &["A2"]),
        retired("LOOP", &["LOOP"]),
    ]);
    let ontology = ontology.unwrap();
    assert_eq!(ontology.resolve("a"), Resolution::Current(1));
    assert_eq!(ontology.resolve("A2"), Resolution::Alternative(1));
    assert_eq!(ontology.resolve("OLDER"), Resolution::Replaced(vec![1]));
    assert_eq!(ontology.resolve("LOOP"), Resolution::Obsolete(4));
    assert_eq!(ontology.resolve("Z"), Resolution::Unknown);
}

#[test]
fn a_cycle_is_named() {
    let error = Ontology::new(vec![term("A", &["B"]), term("B", &["A"])]).unwrap_err();
    assert!(error.to_string().contains("cyclic"));
}

#[test]
fn a_hierarchy_has_no_roots_and_stays_in_its_aspect() {
    let other = Term { aspect: Aspect::Mf, ..term("F", &[]) };
    let terms = vec![term("B", &["A", "F"]), term("A", &["R"]), term("R", &[]), other];
    let expected = Hierarchy::new([("A".into(), vec![]), ("B".into(), vec![0])]);
    assert_eq!(Ontology::new(terms).unwrap().hierarchy([0]), expected);
}

#[test]
fn scores_are_made_consistent_in_either_direction() {
    let (mut capped, mut lifted) = ([0.9, 0.3, 0.5, 0.4], [0.9, 0.3, 0.5, 0.6]);
    diamond().cap_by_parents(&mut capped);
    diamond().lift_to_children(&mut lifted);
    assert_eq!(capped, [0.9, 0.3, 0.3, 0.3]);
    assert_eq!(lifted, [0.9, 0.6, 0.6, 0.6]);
}

#[test]
fn a_restricted_term_hangs_under_its_nearest_kept_ancestor() {
    let expected = Hierarchy::new([("B".into(), vec![]), ("D".into(), vec![0])]);
    assert_eq!(diamond().restrict(&[1, 3]), expected);
}

#[test]
fn information_accretion_counts_genes_with_all_parents() {
    let direct = [vec![3], vec![0, 1], vec![0, 1], vec![0], vec![0], vec![0], vec![0]];
    let labels = diamond().propagate(&direct.into_iter().collect());
    assert_eq!(labels.row(0), [0, 1, 2, 3]);
    assert_eq!(diamond().information_accretion(&labels), [0.0, 1.0, 1.0, 0.0]);

    let many = labels.select((0..700).map(|gene| gene % 7));
    let bits = [701.0_f32 / 701.0, 701.0 / 301.0, 301.0 / 101.0, 101.0 / 101.0].map(f32::log2);
    assert_eq!(diamond().information_accretion(&many), bits);
}
