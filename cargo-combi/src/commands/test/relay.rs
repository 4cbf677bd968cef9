//! Running a test runner, and reading its stdout on the way to ours.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// After this much silence, an unfinished line such as `test slow ... ` is shown as far as it goes.
const PAUSE: Duration = Duration::from_millis(50);

/// How long to go on reading after the runner has ended. A process that a test has left behind
/// may hold the pipe open for ever.
const LINGER: Duration = Duration::from_secs(2);

/// Reads the runner's stdout, a line at a time.
pub(super) trait Listener {
    /// Receives a line, with its line break. Returns the text to show in its place, or `None` to
    /// show it unchanged.
    fn hear(&mut self, line: &str) -> Option<String>;
}

/// Runs `command` to its end.
pub(super) fn run(command: &mut Command, listener: &mut dyn Listener) -> Result<ExitStatus> {
    let child = command.stdout(Stdio::piped()).spawn();
    let program = command.get_program().display();
    let mut child = child.with_context(|| format!("cannot start {program}"))?;
    let chunks = chunks_of(child.stdout.take().expect("stdout is piped"));

    let mut line = PendingLine::default();
    let mut ended: Option<Instant> = None;
    while ended.is_none_or(|ended| ended.elapsed() < LINGER) {
        match chunks.recv_timeout(PAUSE) {
            Ok(chunk) => line.extend(&chunk, listener),
            Err(RecvTimeoutError::Timeout) => line.show_so_far(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if ended.is_none() && child.try_wait()?.is_some() {
            ended = Some(Instant::now());
        }
    }
    let backlog: Vec<_> = chunks.try_iter().collect();
    line.extend(&backlog.concat(), listener);
    line.finish(listener);
    Ok(child.wait()?)
}

fn chunks_of(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {}
    });
    receiver
}

/// The line that is being read. It is kept as bytes, since a test may print invalid UTF-8.
#[derive(Default)]
struct PendingLine {
    bytes: Vec<u8>,
    /// How many of them have been shown.
    shown: usize,
}

impl PendingLine {
    fn extend(&mut self, chunk: &[u8], listener: &mut dyn Listener) {
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.bytes.extend(part);
            if part.ends_with(b"\n") {
                self.finish(listener);
            }
        }
    }

    fn show_so_far(&mut self) {
        // Hold back a line that looks like JSON, since the listener may want to hide it.
        if !self.bytes.starts_with(b"{") {
            show(&self.bytes[self.shown..]);
            self.shown = self.bytes.len();
        }
    }

    fn finish(&mut self, listener: &mut dyn Listener) {
        let replacement = listener.hear(&String::from_utf8_lossy(&self.bytes));
        let (shown, rest) = self.bytes.split_at(self.shown);
        let replaced_rest = (replacement.as_ref()).and_then(|it| it.as_bytes().strip_prefix(shown));
        show(replaced_rest.unwrap_or(rest));
        *self = Self::default();
    }
}

/// Writes to stdout. Errors are ignored, so the tests go on even if a reader such as `head` has
/// gone.
fn show(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(bytes).and_then(|()| stdout.flush());
}
