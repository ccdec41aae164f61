//! Photos that end before they have all their paths.

use super::{TINY, VIEW, sandbox};

/// It would take minutes.
const ENDLESS: &str = "save --look photo --size 128x96 --distance 48 --paths 65536";

#[test]
fn a_time_limit_ends_refining_and_the_paths_are_recorded() {
    let sandbox = sandbox();
    let run = sandbox.run(&format!("render {ENDLESS} --time-limit 50ms -o a.png"));
    let record = sandbox.json("info a.png")["settings"].take();
    let paths = record["paths"].as_u64().unwrap();
    assert!((1..65536).contains(&paths) && record.get("time-limit").is_none(), "{record}");
    assert!(run.stderr.contains(&format!("--time-limit allowed {paths} path")), "{}", run.stderr);

    // Without --paths, only the limit ends it.
    let one_pixel = format!("render save {VIEW} --look photo --size 1x1 --distance 8 -o a.png");
    let [usual, open] = ["", "--time-limit 1"]
        .map(|limit| sandbox.json(&format!("{one_pixel} {limit}"))["paths"].as_u64().unwrap());
    assert!(open > usual, "{open}");

    let ample = sandbox.run(&format!("render {TINY} --paths 2 --time-limit 1h -o a.png"));
    assert!(!ample.stderr.contains("allowed"));
    assert!(sandbox.image("a.png") == sandbox.render(&format!("{TINY} --paths 2")));
}

#[test]
fn each_frame_of_a_film_has_the_limit() {
    let sandbox = sandbox();
    let film = format!("animate {ENDLESS} --yaw 0..20 --frames 2 --time-limit 20ms -o a.gif");
    let run = sandbox.run(&film);
    assert_eq!(run.stderr.matches("--time-limit allowed").count(), 1, "{}", run.stderr);
    assert_eq!(crate::films::frames_of(&sandbox, "a.gif").len(), 2);
}

#[cfg(unix)]
mod interrupts {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::sandbox::Sandbox;

    /// Interrupts the program while it traces, and returns what it then said. The line must have a
    /// `--focus` that has no effect, since the note on that comes as tracing begins.
    fn interrupted(sandbox: &Sandbox, line: &str, times: usize) -> String {
        let mut child =
            sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        for cue in ["without an --aperture", "Ctrl-C again"].into_iter().take(times) {
            let mut lines = stderr.by_ref().lines();
            lines.find(|line| line.as_ref().unwrap().contains(cue)).expect(cue).unwrap();
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        }
        let mut told = String::new();
        stderr.read_to_string(&mut told).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130), "{told}");
        told
    }

    #[test]
    fn the_first_offers_what_there_is_under_a_free_name() {
        let sandbox = sandbox();
        sandbox.write("out/a.png", "mine");
        sandbox.write("out/a.partial.png", "mine too");
        let told = interrupted(&sandbox, &format!("render {ENDLESS} --focus 9 -o out/a.png"), 1);
        assert!(told.contains("a.partial-2.png, and out/a.png was not written"), "{told}");
        assert_eq!(sandbox.read("out/a.png"), b"mine");
        assert_eq!(sandbox.read("out/a.partial.png"), b"mine too");
        assert_eq!(sandbox.image("out/a.partial-2.png").dimensions(), (128, 96));
        let paths = sandbox.json("info out/a.partial-2.png")["settings"]["paths"].take();
        assert!(told.contains(&format!("stopped at {paths} path")), "{told}");
    }

    #[test]
    fn the_second_quits_at_once() {
        let sandbox = sandbox();
        let slow = "save --look photo --size 2000x1500 --distance 48 --paths 999 --threads 1";
        interrupted(&sandbox, &format!("render {slow} --focus 9 -o out/a.png"), 2);
        assert!(sandbox.snapshot("out").is_empty());
    }

    #[test]
    fn a_batch_goes_no_further_and_maps_are_not_offered() {
        let sandbox = sandbox();
        let shot =
            "[[shot]]\nsource = 'save'\nlook = 'photo'\nsize = '128x96'\npaths = 65536\nfocus = 9";
        sandbox.write(
            "shots.toml",
            format!("{shot}\noutput = 'out/a.exr'\n{shot}\noutput = 'out/b.png'"),
        );
        interrupted(&sandbox, "batch shots.toml", 1);
        assert_eq!(Vec::from_iter(sandbox.snapshot("out").into_keys()), ["a.partial.exr"]);

        let before = sandbox.snapshot("");
        interrupted(&sandbox, "map save --look photo --paths 65536 --focus 9 --into save", 1);
        assert!(before == sandbox.snapshot(""));
    }
}
