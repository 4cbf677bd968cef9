//! Telling processes apart. Ids are reused, above all in containers, so the start time counts too.

use crate::records::Process;

/// This process.
pub fn current_process() -> Process {
    identify(std::process::id())
}

/// The process that started this one.
pub fn parent_process() -> Process {
    identify(platform::parent_id())
}

pub(super) fn is_running(process: Process) -> bool {
    platform::status(process.id).is_some_and(|it| it.started == process.started && !it.has_ended)
}

fn identify(id: u32) -> Process {
    Process {
        id,
        started: platform::status(id).map_or(0, |status| status.started),
    }
}

/// What the system knows of a process.
struct ProcessStatus {
    /// In the system's own unit, so it is good only for comparing.
    started: u64,
    /// A process that has ended is still listed until its parent waits for it or, on Windows, until
    /// the last handle to it is closed.
    has_ended: bool,
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    pub(super) use std::os::unix::process::parent_id;

    use super::ProcessStatus;

    pub(super) fn status(id: u32) -> Option<ProcessStatus> {
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        // The second field, the program's name, may hold anything. The third is the state, and the
        // 22nd is the start.
        let (_, from_third) = stat.rsplit_once(") ")?;
        Some(ProcessStatus {
            started: from_third.split(' ').nth(19)?.parse().ok()?,
            has_ended: from_third.starts_with(['Z', 'X']),
        })
    }
}

#[cfg(target_os = "macos")]
#[allow(
    unsafe_code,
    reason = "the standard library cannot tell when a process started"
)]
mod platform {
    use std::mem::MaybeUninit;
    pub(super) use std::os::unix::process::parent_id;

    use libc::{PROC_PIDTBSDINFO, SZOMB, c_int, proc_bsdinfo, proc_pidinfo};

    use super::ProcessStatus;

    pub(super) fn status(id: u32) -> Option<ProcessStatus> {
        let mut info = MaybeUninit::<proc_bsdinfo>::uninit();
        let (size, buffer) = (size_of_val(&info) as c_int, info.as_mut_ptr().cast());
        // SAFETY: the call writes at most `size` bytes, and `info` is read only if it wrote them all.
        let info = unsafe {
            let written = proc_pidinfo(id as c_int, PROC_PIDTBSDINFO, 0, buffer, size);
            (written == size).then(|| info.assume_init())?
        };
        Some(ProcessStatus {
            started: info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec,
            has_ended: info.pbi_status == SZOMB,
        })
    }
}

#[cfg(windows)]
#[allow(
    unsafe_code,
    reason = "the standard library knows neither a process's parent nor its start"
)]
mod platform {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::ptr;

    use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
    use windows_sys::Win32::Foundation::{FILETIME, WAIT_OBJECT_0};
    use windows_sys::Win32::System::Threading::{
        GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION,
        PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    use super::ProcessStatus;

    pub(super) fn parent_id() -> u32 {
        let mut info = PROCESS_BASIC_INFORMATION::default();
        let (size, buffer) = (size_of_val(&info) as u32, (&raw mut info).cast());
        // SAFETY: the call writes at most `size` bytes to `info`, and its last argument may be null.
        unsafe {
            let (process, class) = (GetCurrentProcess(), ProcessBasicInformation);
            NtQueryInformationProcess(process, class, buffer, size, ptr::null_mut());
        }
        info.InheritedFromUniqueProcessId as u32
    }

    pub(super) fn status(id: u32) -> Option<ProcessStatus> {
        let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: the call gives null, or a handle that nothing else owns.
        let process = unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id)) };
        let process = OwnedHandle::try_from(process).ok()?;
        let mut times = [FILETIME::default(); 4];
        let [created, exited, kernel, user] = &mut times;
        // SAFETY: the handle is open, and each pointer is to a `FILETIME`.
        let ok = unsafe { GetProcessTimes(process.as_raw_handle(), created, exited, kernel, user) };
        let (high, low) = (times[0].dwHighDateTime, times[0].dwLowDateTime);
        // SAFETY: the handle is open. With no time to wait, the call only looks.
        let waited = unsafe { WaitForSingleObject(process.as_raw_handle(), 0) };
        (ok != 0).then_some(ProcessStatus {
            started: u64::from(high) << 32 | u64::from(low),
            has_ended: waited == WAIT_OBJECT_0,
        })
    }
}

#[cfg(not(any(unix, windows)))]
mod platform {
    pub(super) fn parent_id() -> u32 {
        0
    }

    pub(super) fn status(_id: u32) -> Option<super::ProcessStatus> {
        None
    }
}

#[cfg(all(test, any(target_os = "linux", target_os = "macos", windows)))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;
    use std::{env, thread};

    use super::*;

    #[test]
    fn a_process_that_has_ended_is_not_running_while_it_is_still_listed() {
        let mut command = Command::new(env::current_exe().unwrap());
        let mut child = command.arg("--list").stdout(Stdio::null()).spawn().unwrap();
        let process = identify(child.id());
        let has_ended = (0..3000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            !is_running(process)
        });
        child.wait().unwrap();
        assert!(has_ended);
    }

    #[test]
    fn a_process_is_told_from_an_earlier_one_of_its_id() {
        let this = current_process();
        assert!(is_running(this) && is_running(parent_process()));
        assert_ne!(this.id, parent_process().id);
        assert!(!is_running(Process {
            started: this.started - 1,
            ..this
        }));
    }
}
