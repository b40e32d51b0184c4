//! Tables as people save them.

use itertools::Itertools;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use termwise_formats::{DecimalMark, Options};
use termwise_source::{Content, Kind};

use crate::outline::outline;
use crate::{
    assert_refused, assert_refused_with, assert_reported, outline_of, outline_with, read, sample,
};

const TABLES: [&str; 12] = [
    "expression.tsv",
    "expression.pcl",
    "annotations.tsv",
    "truth.tsv",
    "uniprot.tsv",
    "aliases.tsv",
    "domains.tsv",
    "abstracts.tsv",
    "network.tsv",
    "hits.tsv",
    "predictions.tsv",
    "edges.tsv",
];

/// Writes a tab-separated table again, cell by cell.
fn resave(table: &str, separator: &str, change: impl Fn(&str) -> String) -> String {
    table.lines().map(|line| line.split('\t').map(&change).join(separator) + "\n").collect()
}

fn in_quotes(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

fn quoted_if_needed(cell: &str) -> String {
    if cell.contains([',', ';', '"']) { in_quotes(cell) } else { cell.to_owned() }
}

fn with_decimal_comma(cell: &str) -> String {
    if cell.parse::<f32>().is_ok() { cell.replace('.', ",") } else { quoted_if_needed(cell) }
}

/// One sheet for each table, with numbers as numbers.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, table) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (line, row) in table.lines().zip(0..) {
            for (cell, column) in line.split('\t').zip(0..) {
                match (cell.parse::<f64>(), ExcelDateTime::parse_from_str(cell)) {
                    (Ok(number), _) => sheet.write(row, column, number),
                    (_, Ok(date)) if cell.starts_with("20") => sheet.write_with_format(
                        row,
                        column,
                        date,
                        &Format::new().set_num_format("d-mmm"),
                    ),
                    _ => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    for name in TABLES {
        let clean = sample(name);
        let tabs = "\t".repeat(clean.lines().next().unwrap().matches('\t').count());
        let forms: [(&str, Vec<u8>); 10] = [
            ("commas", resave(&clean, ",", quoted_if_needed).into()),
            ("semicolons and decimal commas", resave(&clean, ";", with_decimal_comma).into()),
            ("tabs and decimal commas", resave(&clean, "\t", with_decimal_comma).into()),
            ("all in quotes", resave(&clean, "\t", in_quotes).into()),
            ("stray spaces", resave(&clean, "\t", |cell| format!(" {cell}\u{A0}")).into()),
            ("trailing separators", clean.replace('\n', "\t\n").into()),
            ("blank rows", clean.replace('\n', &format!("\n\n{tabs}\n")).into()),
            ("a caption", format!("Table S1. Our results\n\n{clean}").into()),
            ("a caption in a spreadsheet", format!("Table S1{tabs}\n{tabs}\n{clean}").into()),
            ("a workbook", workbook(&[("Data", &format!("Table S1\n\n{clean}"))])),
        ];
        for (form, bytes) in forms {
            let reading = crate::try_read(bytes, &Options::default())
                .unwrap_or_else(|error| panic!("{name}, {form}: {error}"));
            assert_eq!(outline(&reading), outline_of(&clean), "{name}, {form}");
        }
    }
}

#[test]
fn titles_are_found_however_they_are_written() {
    let rows = "ABC1\t0.5\t1.5\t2.5\nDEF2\t3.5\t4.5\t5.5\n";
    let expected = |titles: &str| format!("table: {titles}; ABC1 0.5 1.5 2.5; DEF2 3.5 4.5 5.5");
    for (above, titles) in [
        ("a\tb\tc\n", "a b c"),
        ("\ta\tb\tc\n", "a b c"),
        ("#gene\ta\tb\tc\n", "a b c"),
        ("# made by a program\nGene ID\ta\tb\tc\n", "a b c"),
        ("Exported:\t2030\nVersion\t3\n\nwho\ta\tb\tc\n", "a b c"),
        ("\theat\t\tcold\ngene\ta\tb\tc\n", "a b c"),
        ("gene\ta\tb\tc\n\tlog2\tlog2\tlog2\n", "a b c"),
        ("gene\t0\t10\t20\n", "0 10 20"),
        ("minutes\t0\t10\t20\n", "0 10 20"),
        ("0\t10\t20\n", "0 10 20"),
        ("", "column 2 column 3 column 4"),
    ] {
        assert_eq!(outline_of(format!("{above}{rows}")), expected(titles), "{above}");
    }
    let from_r = "\"a\" \"b\" \"c\"\n\"ABC1\" 0.5 1.5 2.5\n\"DEF2\" 3.5 4.5 5.5\n";
    assert_eq!(outline_of(from_r), expected("a b c"));
    assert_eq!(
        outline_of(",gene,a,b,c\n0,ABC1,0.5,1.5,2.5\n1,DEF2,3.5,4.5,5.5\n"),
        expected("a b c")
    );
    assert_eq!(
        outline_of(format!("gene\ta\tb\tc\n{rows}Total\t4\t6\t8\nSource: our lab\n")),
        expected("a b c")
    );
    assert_eq!(outline_of("a\nABC1\t0.5\nDEF2\t1.5\n"), "table: a; ABC1 0.5; DEF2 1.5");
}

#[test]
fn the_gene_column_is_found_or_chosen() {
    assert_eq!(outline_of("a\tb\tgene\n1\t2\tX\n3\t4\tY\n"), "table: a b; X 1 2; Y 3 4");
    assert_eq!(outline_of("entrez\ta\n801\t0.5\n802\t2\n"), "table: a; 801 0.5; 802 2");
    assert_eq!(outline_of("gene\ta\nna\t1\nNA\t2\nnan\t3\nw\t4\n"), "table: a; na 1; nan 3; w 4");
    let table = "probe\tsymbol\ta\n1_at\tX\t0.5\n2_at\tY\t2\n";
    let by = |column: &str| Options { gene_column: Some(column.to_owned()), ..Options::default() };
    assert_eq!(outline_of(table), "table: a; 1_at 0.5; 2_at 2");
    assert_eq!(outline_with(table, by("Symbol")), "table: a; X 0.5; Y 2");
    assert_refused_with(table, by("orf"), &["no column \"orf\"", "\"probe\""]);
    assert_refused("a\tb\n0.5\t1.5\n2.5\t3.5\n", &["--gene-column"]);
}

#[test]
fn plain_tables_are_told_apart() {
    for (table, expected) in [
        (
            "A\tGO:0000001, GO:0000002\nB\tGO:0000001\n",
            "labels: A GO:0000001; A GO:0000002; B GO:0000001",
        ),
        (
            "A\tGO:0000001\nB\tGO:0000001\tGO:0000002\nC\n",
            "labels: A GO:0000001; B GO:0000001; B GO:0000002",
        ),
        ("GO:0000001\tA\ngo:0000002\tB\n", "labels: A GO:0000001; B GO:0000002"),
        ("801\tGO:0000001\n805\tGO:0000002\n", "labels: 801 GO:0000001; 805 GO:0000002"),
        (
            "A\tGO:0000001\tIEA\tNOT\nB\tGO:0000002\tIDA\t\n",
            "labels: A NOT GO:0000001 IEA; B GO:0000002 IDA",
        ),
        (
            "gene,label\nA,wet;dry\nB,dry\n",
            "terms: root; wet<root; dry<root\nlabels: A wet; A dry; B dry",
        ),
        ("gene\tEC\nA\t3.1.-.-\n", "terms: root; 3<root; 3.1<3\nlabels: A 3.1"),
        (
            "wet\tna\tA\tB\ndry\tna\tB\n",
            "terms: root; wet<root; dry<root\nlabels: A wet; B wet; B dry",
        ),
        (
            "gene\tgo\tdescription\nA\tGO:0000001\tthe way in which a cell gets bigger\n",
            "labels: A GO:0000001",
        ),
        (
            "gene\tdescription\nA\tA kinase that acts at the bud neck\n",
            "text: A [] A kinase that acts at the bud neck",
        ),
        ("A\tPF00001\nB\tPF00001\n", "features: A PF00001 1; B PF00001 1"),
        ("gene\tdomain\tcount\nA\tcoil\t3\n", "features: A coil 3"),
        (
            "PF00001\tGO:0000001\nPF00002\tGO:0000001\n",
            "map: PF00001 GO:0000001; PF00002 GO:0000001",
        ),
        ("A\tB\nB\tC\n", "network: weight A B 1, B C 1"),
        ("source,target\nA,B\nC,D\n", "network: weight A B 1, C D 1"),
        ("Entry\tPfam\nP1\t\nP2\tPF00001;PF00002;\n", "features: P2 PF00001 1; P2 PF00002 1"),
        ("Entry\tLength\tSequence\nP1\t3\tMKV\n", "sequences: P1 MKV"),
        ("entrez,go\n801.0,GO:0000001\n", "labels: 801 GO:0000001"),
        (
            "A\tGO:0000001\nB\tGO:0000001\tNOT\nC\tGO:0000002\n",
            "labels: A GO:0000001; C GO:0000002",
        ),
        (
            "gene\tgo\tqualifier\nA\tGO:0000001\nB\tGO:0000001\tNOT\n",
            "labels: A GO:0000001; B NOT GO:0000001",
        ),
        ("gene\ta\nA\t(0.5)\nB\t(2)\nC\t1\n", "table: a; A -0.5; B -2; C 1"),
        ("A\tP1\nB\tP2\n", "aliases: A=P1; B=P2"),
        (
            "set.test:1\t01/02\t0.5\nset.test:2\t02\t0.25\n",
            "scores: set.test:1 01/02 0.5; set.test:2 02 0.25",
        ),
        ("set:1\tGO0000001\t0.5\n", "scores: set:1 GO:0000001 0.5"),
        (
            "gene\tterm\tname\tscore\tprecision\nA\tGO:0000001\tgrowing\t0.5\t0.75\n",
            "scores: A GO:0000001 0.5",
        ),
    ] {
        assert_eq!(outline_of(table), expected, "{table}");
    }
}

#[test]
fn a_table_that_could_be_several_things_is_not_guessed() {
    let table = "A\tcoil\nB\tcoil\nC\tcoil\n";
    assert_refused(table, &["--as"]);
    let features = Options { kind: Some(Kind::Features), ..Options::default() };
    assert_eq!(outline_with(table, features), "features: A coil 1; B coil 1; C coil 1");

    let long = "gene,tissue,level\nA,leaf,1\nA,root,2\nB,leaf,3\nB,root,4\n";
    assert_refused(long, &["a column for each \"tissue\"", "--columns"]);
    let repeats = Options { columns: Some("level".into()), ..Options::default() };
    assert!(outline_with(long, repeats).starts_with("table: level; A 1; A 2; B 3; B 4"));

    let counts = "gene\ta\nA\t1,250\nB\t7\n";
    assert_refused(counts, &["line 2", "\"1,250\" is ambiguous", "--decimal"]);
    let point = Options { decimal: Some(DecimalMark::Point), ..Options::default() };
    assert_eq!(outline_with(counts, point), "table: a; A 1250; B 7");
}

#[test]
fn bad_cells_and_rows_are_named() {
    let with = |from, to| sample("expression.tsv").replacen(from, to, 1);
    assert_refused(with("0.5", "about 1"), &["line 2", "heat_0", "\"about 1\" is not a number"]);
    assert_refused(with("\t4.5", ""), &["line 4", "3 cells"]);
    assert_refused(with("4.5", "4\t5"), &["line 4", "5 cells"]);
    assert_refused(with("\t3\n", "\t3\t4\n"), &["line 2", "5 cells"]);
    assert_refused(with("DEF2", "\"DEF2").replace('\t', ","), &["line 3", "never closed"]);
    assert_refused(sample("network.tsv").replace("0.5", "half"), &["line 1", "not a number"]);
    assert_reported(&read(with("DEF2", "")), 3, "no gene");
    assert_reported(&read(with("2.75", "Inf")), 3, "infinite");
    assert_eq!(outline_of(with("NA", "#DIV/0!")), outline_of(sample("expression.tsv")));
}

#[test]
fn genes_that_became_dates_are_reported() {
    assert_reported(&read("gene\ta\nABC1\t1\n2-Sep\t2\n"), 3, "\"2-Sep\" looks like a gene name");
    assert_reported(
        &read(workbook(&[("Data", "gene\ta\nABC1\t1\n2030-03-01\t2\n")])),
        3,
        "\"2030-03-01\"",
    );
    assert_reported(&read("gene\ta\nABC1\t1\n44441\t2\nDEF2\t3\nGHI3\t4\n"), 3, "\"44441\"");
}

#[test]
fn a_cell_in_quotes_can_span_lines() {
    let table = "gene,text\nA,\"One, \"\"two\"\"\n\nthree\"\nB,four\n";
    assert_eq!(outline_of(table), "text: A [] One, \"two\" three; B [] four");
    assert_eq!(
        outline_of(table.replace("gene,", "gene\t").replace("A,", "A\t").replace("B,", "B\t")),
        outline_of(table)
    );
}

#[test]
fn the_fullest_sheet_is_read_unless_another_is_chosen() {
    let file = workbook(&[("Legend", "gene\tx\nZ\t9\n"), ("Data", &sample("expression.tsv"))]);
    assert_reported(&read(&file), None, "read the sheet \"Data\"");
    let sheet = |name: &str| Options { sheet: Some(name.to_owned()), ..Options::default() };
    assert_eq!(outline_with(&file, sheet("legend")), "table: x; Z 9");
    assert_refused_with(&file, sheet("Other"), &["no such sheet", "\"Data\""]);
}

#[test]
fn columns_are_chosen_and_logarithms_are_offered() {
    let columns = |glob: &str| Options { columns: Some(glob.to_owned()), ..Options::default() };
    assert!(
        outline_with(sample("expression.tsv"), columns("HEAT*"))
            .starts_with("table: heat_0 heat_10; ABC1 0.5 -1.25;")
    );
    assert_refused_with(
        sample("expression.tsv"),
        columns("salt*"),
        &["matches none", "\"cold_0\""],
    );
    assert_eq!(
        outline_with(sample("annotations.tsv"), columns("heat*")),
        outline_of(sample("annotations.tsv"))
    );

    let counts = "gene\ta\tb\tc\nA\t0\t3\t1023\nB\t1\t7\t3\n";
    assert_reported(&read(counts), None, "--log");
    let log = Options { log: true, ..Options::default() };
    assert_eq!(
        outline_with(counts, log.clone()),
        "table: log2(a) log2(b) log2(c); A 0 2 10; B 1 3 2"
    );
    assert_refused_with(sample("expression.tsv"), log, &["line 2", "logarithms already"]);
}

/// Long enough to be read in several blocks. Row `n` is on line `n + 2`, and holds `n` and `-n/4`.
fn long_table(separator: char) -> Vec<String> {
    let row = |row: u32| format!("gene{row}{separator}{row}{separator}{}", -f64::from(row) / 4.0);
    [format!("gene{separator}heat{separator}cold")]
        .into_iter()
        .chain((0..60_000).map(row))
        .collect()
}

#[test]
fn a_long_table_keeps_its_order_and_its_line_numbers() {
    let mut lines = long_table('\t');
    lines[50_001] = "Total\t1\t2".to_owned();
    let reading = read(lines.join("\n"));
    assert_reported(&reading, 50_002, "totals");
    let [Content::Table(table)] = &reading.contents[..] else { panic!("not a table") };
    let kept = (0..60_000).filter(|&row| row != 50_000);
    assert!(
        table
            .genes
            .iter()
            .map(|gene| gene.to_string())
            .eq(kept.clone().map(|row| format!("gene{row}")))
    );
    assert!(table.values.rows().eq(kept.map(|row| [row as f32, -row as f32 / 4.0])));

    (lines[30_001], lines[59_001]) = ("first\tx\t1".to_owned(), "second\ty\t1".to_owned());
    assert_refused(lines.join("\n"), &["line 30002", "\"x\""]);
}

#[test]
fn a_long_arff_file_keeps_each_label_with_its_row() {
    let header = "@relation long\n@attribute x numeric\n@attribute class {a,b,c}\n@data";
    let class = |row: usize| ["a", "b", "c"][row % 3];
    let mut lines: Vec<_> = (0..90_000).map(|row| format!("{row},{}", class(row))).collect();
    let reading = read(format!("{header}\n{}", lines.join("\n")));
    let [_, Content::Annotations(labels), Content::Table(table)] = &reading.contents[..] else {
        panic!("not a labelled table")
    };
    assert!(table.values.rows().eq((0..90_000).map(|row| [row as f32])));
    let expected = table.genes.iter().enumerate().map(|(row, gene)| (gene, class(row)));
    assert!(labels.iter().map(|label| (&label.gene, &*label.term)).eq(expected));

    (lines[50_000], lines[89_000]) = ("x,a".to_owned(), "y,a".to_owned());
    assert_refused(format!("{header}\n{}", lines.join("\n")), &["line 50005", "\"x\""]);
}

#[test]
fn a_pair_that_comes_again_far_down_keeps_its_best_score() {
    let pairs = || (0..200).flat_map(|gene| (0..100).map(move |term| (gene, term)));
    let best = |gene: usize, term: usize| ((gene + term) % 9 + 1) as f32 / 10.0;
    let line = |(gene, term), score| format!("g{gene}\tGO:{term:07}\t{score}\n");
    let low = pairs().map(|pair| line(pair, 0.05));
    let high = pairs().map(|(gene, term)| (199 - gene, 99 - term));
    let high = high.map(|(gene, term)| line((gene, term), best(gene, term)));
    let reading = read(low.chain(high).collect::<String>());
    let [Content::Predictions(found)] = &reading.contents[..] else { panic!("not predictions") };
    assert_eq!((&*found.genes[199], &*found.terms[99]), ("g199", "GO:0000099"));
    assert!(pairs().all(|(gene, term)| found.scores.get(gene, term as u32) == best(gene, term)));
}

#[test]
fn quoted_line_breaks_may_start_deep_in_a_long_table() {
    let mut lines = long_table(',');
    lines[20_000..]
        .iter_mut()
        .for_each(|line| *line = format!("\"{}", line.replacen(',', "\n\",", 1)));
    assert!(read(lines.join("\n")).contents == read(long_table(',').join("\n")).contents);
}
