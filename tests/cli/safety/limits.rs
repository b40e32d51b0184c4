use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::*;

const MIB: usize = 1 << 20;

/// The exit status and the message of a command under a shell's `ulimit`.
fn limited(lab: &Scratch, limit: &str, arguments: &str) -> (Option<i32>, String) {
    let program = lab.command(arguments);
    let mut shell = Command::new("sh");
    // Without its signal, a write past the limit fails as on a full disk.
    shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit}; exec \"$@\""), "sh"]);
    shell.arg(program.get_program()).args(program.get_args()).current_dir(lab.path(""));
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let ended = spawn(shell).wait_with_output().unwrap();
    (ended.status.code(), String::from_utf8_lossy(&ended.stderr).into_owned())
}

#[test]
fn a_full_disk_changes_nothing_and_is_named() {
    let original = lab();
    let project_blocks = original.path("p.termwise").metadata().unwrap().len() / 512;
    for change in Change::all(&original) {
        let statuses = [1, project_blocks / 2, project_blocks].map(|blocks| {
            let lab = copy(&original);
            let (status, message) = limited(&lab, &format!("-f {blocks}"), change.arguments);
            let names_cause = message.contains("disk") || message.contains("too large");
            assert!(status == Some(0) || names_cause && message.contains(change.file), "{message}");
            change.assert_all_or_none(&lab, status);
            status
        });
        assert_eq!(statuses[0], Some(1), "{}", change.arguments);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn outsized_files_are_refused_within_a_gibibyte() {
    let gzip = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let (long_line, wide_row) =
        ("MKV".repeat(1_000) + "\n", "g".to_owned() + &"\t1".repeat(999) + "\n");
    let lab = Scratch::new();
    for (start, repeated) in [
        (">endless\n", "M"),
        (">long\n", &long_line),
        ("gene", "\t1"),
        ("gene\ta\n", "g\t1\n"),
        ("", &wide_row),
        ("!gaf-version: 2.2\n", "oops\n"),
        ("<labels>", "<label name='a'>\n"),
        ("{\"graphs\":[", &("{},".repeat(1_000) + "\n")),
        ("format-version: 1.2\n", "[Term]\n"),
    ] {
        let mebibyte = gzip(&repeated.repeat(MIB / repeated.len()));
        lab.write("huge.gz", [gzip(start), mebibyte.repeat(4_000)].concat());
        let (status, message) =
            limited(&lab, "-v 1048576", "import p.termwise huge.gz --threads 2");
        assert!(status == Some(1) && message.contains("limit"), "{start}: {status:?} {message}");
        assert_eq!(names(&lab), ["huge.gz"]);
    }
}

/// A matrix of these genes by themselves would not fit.
#[cfg(target_os = "linux")]
#[test]
fn each_learner_stays_within_a_gibibyte_or_says_first_what_it_needs() {
    const GENES: usize = 17_000;
    let value = |gene: usize, column: usize| {
        (gene * (2 * column + 7) % 1009 + gene % 4 * column * 99).to_string()
    };
    let row = |gene| format!("g{gene}\t{}\n", (0..8).map(|column| value(gene, column)).join("\t"));
    let domain = |gene| format!("g{gene}\tPF{:05}\n", gene % 1000);
    let lab = imported_lab();
    lab.write("known.gaf", gaf((0..GENES).map(|gene| (gene, gene % 4))));
    lab.write(
        "levels.tsv",
        format!("gene\ta\tb\tc\td\te\tf\tg\th\n{}", (0..GENES).map(row).join("")),
    );
    lab.write("domains.tsv", format!("gene\tdomain\n{}", (0..GENES).map(domain).join("")));
    lab.ok("import large.termwise go.obo known.gaf levels.tsv domains.tsv");
    let run = |method: &str| {
        let arguments = format!("run large.termwise --validate none --threads 2 --method {method}");
        limited(&lab, "-v 1048576", &arguments)
    };
    for method in [
        "ml-knn",
        "ml-knn --labels mihc --set thin=false",
        "hknnem --set clusters=4",
        "em --set covariance=full --set clusters=4",
        "linear-svm",
        "naive-bayes",
        "c45",
        "clus-hmc",
        "forest",
        "gotrees",
        "domain2go",
    ] {
        let (status, message) = run(method);
        assert_eq!(status, Some(0), "{method}: {message}");
    }
    let (status, message) = run("ml-svm");
    assert!(status == Some(1) && message.contains("would need about 1.1 GiB"), "{message}");
}

#[test]
fn a_closed_pipe_is_no_failure_and_hides_none() {
    let lab = lab();
    for (arguments, status) in
        [("export p.termwise -o -", 0), ("import p.termwise levels.tsv", 0), ("info absent", 1)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = lab.command(arguments);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}
