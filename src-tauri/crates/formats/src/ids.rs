//! How ids are spelled, in any format.

use std::borrow::Cow;

use crate::error::{Flaw, Result, quote, skip};

/// Databases whose ids look like `GO:0008150`, but are not terms to predict.
const NOT_ONTOLOGIES: [&str; 18] = [
    "BFO",
    "CGNC",
    "ECO",
    "ENTREZ",
    "GENEID",
    "HGNC",
    "LOCUS",
    "MGI",
    "MIM",
    "NCBIGENE",
    "NCBITAXON",
    "OMIM",
    "PMID",
    "PUBMED",
    "RGD",
    "RO",
    "TAXON",
    "VGNC",
];

/// The prefix of each domain database, and the digits that follow it.
const DOMAIN_IDS: [(&str, usize); 14] = [
    ("PF", 5),
    ("IPR", 6),
    ("SSF", 5),
    ("PTHR", 5),
    ("PIRSF", 6),
    ("TIGR", 5),
    ("SM", 5),
    ("PS", 5),
    ("PR", 5),
    ("CD", 5),
    ("CL", 4),
    ("COG", 4),
    ("KOG", 4),
    ("K", 5),
];

/// Looks at every byte, which vector instructions do sooner than a search finds the first.
#[inline]
pub fn has_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | test(byte))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of a whole number, which pandas writes as `801.0` when its column has a gap.
pub fn whole_number(text: &str) -> Option<&str> {
    let digits = text.split_once(['.', ',']).filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    Some(digits.map_or(text, |(digits, _)| digits)).filter(|digits| is_digits(digits))
}

pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn strip_suffix_ignoring_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

pub fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The term id that a word is, with `go:0008150`, `GO_0008150` and `GO0008150` spelled as GO does.
#[inline]
pub fn term(word: &str) -> Option<Cow<'_, str>> {
    if let Some(rest) = strip_prefix_ignoring_case(word, "GO") {
        let digits = rest.strip_prefix([':', '_']).unwrap_or(rest);
        if is_digits(digits) {
            let spelled = || {
                if word.starts_with("GO:") { word.into() } else { format!("GO:{digits}").into() }
            };
            return (digits.len() == 7).then(spelled);
        }
    }
    let (prefix, digits) = word.split_once(':')?;
    let is_ontology = prefix.starts_with(|c: char| c.is_ascii_uppercase())
        && prefix.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !is_one_of(prefix, &NOT_ONTOLOGIES);
    (is_ontology && is_digits(digits)).then_some(word.into())
}

/// A term id from a column that must hold one.
#[inline]
pub fn required_term(word: &str) -> Result<Cow<'_, str>, Flaw> {
    term(word).map_or_else(|| skip(format!("{} is not a term id", quote(word))), Ok)
}

/// The words of a text that could be term ids.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, ':' | '_'));
    words.filter(|word| !word.is_empty())
}

/// Every term id in a text such as `kinase activity [GO:0016301]; nucleus [GO:0005634]`.
pub fn terms_in(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    words(text).filter_map(term)
}

/// The id of a class of any hierarchy, whether or not it has ids like GO's.
pub fn label(text: &str) -> Cow<'_, str> {
    let plain = || text.strip_prefix("R.").or_else(|| enzyme(text)).unwrap_or(text).into();
    term(text).unwrap_or_else(plain)
}

/// The known levels of an EC number: `EC:3.1.-.-` is `3.1`.
pub fn enzyme(text: &str) -> Option<&str> {
    let number =
        strip_prefix_ignoring_case(text, "EC").unwrap_or(text).trim_start_matches([':', ' ']);
    let is_level = |level: &str| level == "-" || is_digits(level.trim_start_matches('n'));
    let is_enzyme = number.starts_with(|c| matches!(c, '1'..='7'))
        && number.split('.').count() == 4
        && number.split('.').all(is_level);
    is_enzyme.then(|| number.trim_end_matches(['.', '-']))
}

/// The accession that a word is, less a version: `PF00042.17` is `PF00042`.
pub fn domain(word: &str) -> Option<&str> {
    let unversioned = word.split_once('.').filter(|(_, version)| is_digits(version));
    let id = unversioned.map_or(word, |(id, _)| id);
    let is_known = DOMAIN_IDS.iter().any(|&(prefix, length)| {
        strip_prefix_ignoring_case(id, prefix).is_some_and(|digits| {
            is_digits(digits) && (length..=length + 1).contains(&digits.len())
        })
    });
    is_known.then_some(id).or_else(|| word.starts_with("G3DSA:").then_some(word))
}

/// One spelling for a feature, whichever file names it.
pub fn feature(word: &str) -> Cow<'_, str> {
    match domain(word) {
        // The Conserved Domain Database alone writes its accessions in lower case.
        Some(id) if strip_prefix_ignoring_case(id, "cd").is_some() => {
            id.to_ascii_lowercase().into()
        }
        Some(id) if id.starts_with(|c: char| c.is_ascii_lowercase()) => {
            id.to_ascii_uppercase().into()
        }
        id => id.unwrap_or(word).into(),
    }
}

/// An isoform (`P12345-2`) or a chain (`P12345:PRO_1`) of a protein is not another gene.
#[inline]
pub fn without_isoform<'a>(database: &str, id: &'a str) -> &'a str {
    let end = id.bytes().position(|byte| matches!(byte, b'-' | b':'));
    end.filter(|&end| end > 0 && database == "UniProtKB").map_or(id, |end| &id[..end])
}

/// The number in `9606`, `taxon:9606` or `NCBITaxon:9606`. A second taxon, after `|`, is a partner.
pub fn taxon(text: &str) -> Option<u32> {
    text.split('|').next()?.rsplit([':', '_']).next()?.trim().parse().ok()
}

/// The species of an id such as STRING's `4932.YAL001C`.
pub fn string_taxon(id: &str) -> Option<u32> {
    id.split_once('.')?.0.parse().ok()
}

/// `PMID:123`, from that or from `123`.
pub fn paper(text: &str) -> Option<String> {
    let number =
        strip_prefix_ignoring_case(text, "PMID").unwrap_or(text).trim_start_matches([':', ' ']);
    whole_number(number).map(|number| format!("PMID:{number}"))
}

/// The entries of a cell that lists several.
pub fn list(cell: &str) -> impl Iterator<Item = &str> + Clone {
    cell.split([';', ',', '|']).map(str::trim).filter(|entry| !is_missing(entry))
}

/// Whether a cell says that there is no value.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 18] = [
        "", "-", "--", "---", "–", "—", ".", "?", "NA", "N/A", "NaN", "null", "None", "#N/A",
        "#DIV/0!", "#VALUE!", "#NUM!", "#REF!",
    ];
    cell.len() < 8 && !cell.ends_with(|c: char| c.is_ascii_digit()) && is_one_of(cell, &MARKS)
}

/// As [`is_missing`], but `na` and `nan` are genes of the fly.
pub fn is_no_name(cell: &str) -> bool {
    is_missing(cell) && !matches!(cell, "na" | "nan")
}

/// The first date in a text that has its year first, as `YYYY-MM-DD`.
pub fn date_in(text: &str) -> Option<String> {
    text.as_bytes().windows(10).find_map(|window| {
        let parts: Vec<&str> = str::from_utf8(window).ok()?.split(['-', '/']).collect();
        let fits = parts.iter().map(|part| part.len()).eq([4, 2, 2]);
        (fits && parts.iter().all(|part| is_digits(part))).then(|| parts.join("-"))
    })
}

/// Whether a gene's name looks like what a spreadsheet makes of `SEPT2` or `MARCH1`.
pub fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "mrz", "märz", "apr", "sep", "sept", "oct", "okt", "dec", "dez"];
    // Unlike most ids, a date has no digit right after a letter.
    let is_glued = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    if name.len() > 19
        || name.as_bytes().windows(2).any(is_glued)
        || !name.contains(['-', '/', '.', ' '])
    {
        return false;
    }
    let day = name.strip_suffix(" 00:00:00").unwrap_or(name);
    let is_number = |part: &str| is_digits(part) && matches!(part.len(), 1 | 2 | 4);
    let mut parts = day.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty());
    match std::array::from_fn(|_| parts.next()) {
        [Some(day), Some(month), None, _] if is_number(day) => is_one_of(month, &MONTHS),
        // `mar-1` and `sep-1` are real genes of the worm.
        [Some(month), Some(day), None, _] => {
            month.starts_with(char::is_uppercase) && is_one_of(month, &MONTHS) && is_number(day)
        }
        [Some(first), Some(month), Some(last), None] => {
            is_number(first) && is_number(last) && (is_number(month) || is_one_of(month, &MONTHS))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_told_from_other_ids() {
        let found: Vec<_> =
            terms_in("go:0000001, x [GO_0000002]; GO0000003|HP:0000118 GO:00055 MGI:88039 set:17")
                .collect();
        assert_eq!(found, ["GO:0000001", "GO:0000002", "GO:0000003", "HP:0000118"]);
    }

    #[test]
    fn features_have_one_spelling() {
        let spelled =
            ["PF00042.17", "pf00042", "CD14656", "G3DSA:1.10.10.60", "Ig_3.2"].map(feature);
        assert_eq!(spelled, ["PF00042", "PF00042", "cd14656", "G3DSA:1.10.10.60", "Ig_3.2"]);
    }

    #[test]
    fn dates_are_told_from_genes() {
        for date in ["2-Sep", "Sep-02", "1. Okt", "2021-03-01", "9/2/2021", "01-Mar-21"] {
            assert!(is_date(date), "{date}");
        }
        for gene in ["SEPT2", "sep-1", "YAL068W-A", "4932.Q0010", "1.1.1.1", "14-3-3zeta"] {
            assert!(!is_date(gene), "{gene}");
        }
    }
}
