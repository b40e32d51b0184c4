//! A run's fitted model as one file that needs no project.
//!
//! The file is [`SIGNATURE`], the version as four little-endian bytes, the SHA-256 of the rest, and
//! then a [`ModelFile`] as MessagePack with named fields, compressed with Zstandard.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use termwise_dataset::{Columns, DatasetGene};
use termwise_learn::Fitted;
use termwise_store::{Project, blob};

use super::Intake;
use super::taxon_rules::TaxonRules;
use crate::data;
use crate::results::{Filter, Guide, Limits};
use crate::runs::{Report, SavedBlock, SavedRun};

const SIGNATURE: &[u8] = b"Termwise model\n\0";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>() + 32;
/// The content may unpack to this many bytes, and to so many more for each of its own.
const UNPACKED_ALLOWANCE: u64 = 32 << 20;
const UNPACKED_RATIO: u64 = 1_000;

#[derive(Serialize, Deserialize)]
pub(super) struct ModelFile {
    /// The inputs, settings and versions that made the model, and how well it did.
    pub report: Report,
    pub genes: Vec<DatasetGene>,
    pub blocks: Vec<SavedBlock>,
    pub intake: Intake,
    pub taxon_rules: TaxonRules,
    pub aspects: Vec<AspectModel>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AspectModel {
    pub guide: Guide,
    pub fitted: Fitted,
}

#[derive(Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("is not a Termwise model; `termwise export --format model` writes one")]
    Foreign,
    #[error("was written by a newer version of Termwise; update Termwise to use it")]
    Newer,
    #[error("is damaged or incomplete; copy or export it again")]
    Damaged,
    #[error("unpacks to more than the limit of {UNPACKED_RATIO} times its own size")]
    Inflated,
    /// The checksum holds, so it is as it was written.
    #[error(
        "holds something that this version of Termwise cannot read, perhaps a newer method: {0}"
    )]
    Unreadable(String),
}

pub fn export_model(project: &Project, run: &SavedRun, out: &mut dyn Write) -> Result<()> {
    let ontology = data::ontology(project)?;
    let limits = Limits::load(project, run, &Filter::default())?;
    let aspects = run.aspects().map(|aspect| {
        let fitted = run.model(project, aspect)?;
        let saved = run.aspect(project, aspect)?;
        let scores = run.scores(project, aspect)?.unpack(saved.hierarchy.len(), 0.0);
        let guide = Guide::new(run, saved, &scores, &limits, &ontology);
        Ok(AspectModel { guide, fitted })
    });
    let aspects: Vec<AspectModel> = aspects.collect::<Result<_>>()?;
    let intake: Intake = project.run_part(run.id, Intake::PART)?;
    ensure!(
        intake.layout.blocks.iter().any(|block| block.columns != Columns::Network),
        "{} rests on a network alone, and new genes are not in that network; import them into the \
         project and run again",
        run.report.run
    );
    let terms = aspects.iter().flat_map(|model| &model.guide.terms).map(|term| &*term.id).collect();
    let taxon_rules = TaxonRules::of(project, &ontology, &terms)?;
    let SavedRun { report, genes, blocks, .. } = run.clone();
    let model = ModelFile { report, genes, blocks, intake, taxon_rules, aspects };
    Ok(seal(&blob::encode(&model)?, out)?)
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            (&mut file).take(SIGNATURE.len() as u64).read_to_end(&mut bytes)?;
            // Another file may be of any size.
            if bytes == SIGNATURE {
                file.read_to_end(&mut bytes)?;
            }
            std::io::Result::Ok(bytes)
        };
        let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
        let model = unseal(&bytes).and_then(Self::checked);
        model.map_err(|fault| anyhow::anyhow!("{} {fault}", path.display()))
    }

    /// Scores under the wrong terms or blocks would go unnoticed.
    fn checked(self) -> Result<Self, Fault> {
        let fits = |model: &AspectModel| model.fitted.term_count() == model.guide.terms.len();
        let is_whole = self.blocks.len() == self.intake.layout.blocks.len()
            && !self.aspects.is_empty()
            && self.aspects.iter().all(fits);
        is_whole.then_some(self).ok_or(Fault::Damaged)
    }
}

fn seal(packed: &[u8], out: &mut dyn Write) -> std::io::Result<()> {
    let parts = [SIGNATURE, &VERSION.to_le_bytes(), &Sha256::digest(packed), packed];
    parts.into_iter().try_for_each(|part| out.write_all(part))
}

fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(Fault::Foreign)?;
    let (version, rest) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
    match u32::from_le_bytes(*version) {
        0 => return Err(Fault::Damaged),
        1..=VERSION => {}
        _ => return Err(Fault::Newer),
    }
    let packed = bytes.get(HEADER_BYTES..).ok_or(Fault::Damaged)?;
    if !rest.starts_with(&Sha256::digest(packed)) {
        return Err(Fault::Damaged);
    }
    let unpacked = zstd::Decoder::with_buffer(packed).map_err(|_| Fault::Damaged)?;
    let mut unpacked = unpacked.take(UNPACKED_ALLOWANCE + UNPACKED_RATIO * packed.len() as u64);
    rmp_serde::from_read(BufReader::new(&mut unpacked)).map_err(|error| match unpacked.limit() {
        0 => Fault::Inflated,
        _ => Fault::Unreadable(error.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use termwise_progress::Progress;

    use super::*;
    use crate::data::{ImportRequest, import};
    use crate::outside::{PredictRequest, predict};
    use crate::runs::{self, RunRequest};

    fn exported() -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (table, path) = (folder.path().join("t.arff"), folder.path().join("p"));
        let head =
            "@relation t\n@attribute x numeric\n@attribute class hierarchical a,a/b,c\n@data\n";
        let rows = (0..30).map(|row| format!("{row},{}\n", ["a", "a/b", "c"][row / 10]));
        std::fs::write(&table, rows.fold(head.to_owned(), |text, row| text + &row)).unwrap();
        let progress = Progress::default();
        import(&path, &ImportRequest { files: vec![table.into()] }, &progress).unwrap();
        runs::run(&path, &RunRequest::default(), &progress).unwrap();
        let (project, mut bytes) = (Project::open(&path).unwrap(), Vec::new());
        export_model(&project, &SavedRun::open(&project, None).unwrap(), &mut bytes).unwrap();
        bytes
    }

    fn sealed(content: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        seal(&zstd::encode_all(content, 1).unwrap(), &mut file).unwrap();
        file
    }

    fn mutated(original: &[u8], random: &mut StdRng) -> Vec<u8> {
        let (mut bytes, place) = (original.to_vec(), random.random_range(0..original.len()));
        match random.random_range(0..4) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, random.random()),
            // In MessagePack, the start of a string, an array and a map of up to 2³² items.
            2 => drop(
                bytes.splice(place..place, [[0xdb, 0xdd, 0xdf][place % 3], 0xff, 0xff, 0xff, 0xff]),
            ),
            _ => bytes[place] ^= random.random_range(1..=u8::MAX),
        }
        bytes
    }

    #[test]
    fn every_change_to_the_file_is_refused_and_none_to_its_content_panics() {
        let (whole, mut random) = (exported(), StdRng::seed_from_u64(1));
        assert!(unseal::<ModelFile>(&whole).is_ok());
        for _ in 0..2000 {
            assert!(unseal::<ModelFile>(&mutated(&whole, &mut random)).is_err());
        }

        let content = zstd::decode_all(&whole[HEADER_BYTES..]).unwrap();
        let is_refused = |_: &usize| {
            let file = sealed(&mutated(&content, &mut random));
            matches!(unseal::<ModelFile>(&file), Err(Fault::Unreadable(_)))
        };
        assert!((0..300).filter(is_refused).count() > 75);
    }

    #[test]
    fn content_that_unpacks_too_far_is_refused() {
        // In MessagePack, the start of a string of 2³² - 1 bytes.
        let endless = [&[0xdb, 0xff, 0xff, 0xff, 0xff][..], &vec![b'a'; 64 << 20]].concat();
        assert_eq!(unseal::<String>(&sealed(&endless)), Err(Fault::Inflated));
    }

    #[test]
    fn outsized_counts_are_refused_before_they_are_used() {
        let content = zstd::decode_all(&exported()[HEADER_BYTES..]).unwrap();
        for key in [&b"\xa6height"[..], b"\xaaterm_count"] {
            let mut places = key.len()..content.len();
            let at =
                places.rfind(|&at| content[..at].ends_with(key) && content[at] < 0x7f).unwrap();
            // In MessagePack, the number 2³² - 1.
            let forged = [&content[..at], b"\xce\xff\xff\xff\xff", &content[at + 1..]].concat();
            assert!(matches!(unseal::<ModelFile>(&sealed(&forged)), Err(Fault::Unreadable(_))));
        }
    }

    #[test]
    fn sizes_that_disagree_give_an_error_that_names_the_model() {
        let folder = tempfile::tempdir().unwrap();
        let [model, table, output] = ["m", "t.tsv", "o.tsv"].map(|name| folder.path().join(name));
        std::fs::write(&table, "gene\tx\na\t1.5\nb\t25.5\n").unwrap();
        let request = PredictRequest { model, files: vec![table], output, ..Default::default() };
        let apply = |content: &[u8]| {
            std::fs::write(&request.model, sealed(content)).unwrap();
            predict(&request, &Progress::default()).map_err(|error| error.to_string())
        };
        let content = zstd::decode_all(&exported()[HEADER_BYTES..]).unwrap();
        assert_eq!(apply(&content).unwrap().genes, 2);

        let key = b"\xa5width";
        let widths = (key.len()..content.len()).filter(|&at| content[..at].ends_with(key));
        let widened = widths.filter(|&at| content[at] < 0x7f).map(|at| {
            let mut changed = content.clone();
            changed[at] += 1;
            apply(&changed)
        });
        let errors: Vec<String> = widened.filter_map(Result::err).collect();
        assert!(errors.len() > 1);
        let name = request.model.display().to_string();
        assert!(errors.iter().all(|error| error.starts_with(&name)), "{errors:?}");
    }
}
