//! Telling processes apart. Ids are reused, above all in containers, so the start time counts too.

use crate::records::Process;

pub(super) fn current() -> Process {
    identify(std::process::id())
}

pub(super) fn parent() -> Process {
    identify(platform::parent_id())
}

pub(super) fn is_running(process: Process) -> bool {
    platform::started(process.id) == Some(process.started)
}

fn identify(id: u32) -> Process {
    Process {
        id,
        started: platform::started(id).unwrap_or(0),
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    pub(super) use std::os::unix::process::parent_id;

    pub(super) fn started(id: u32) -> Option<u64> {
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        // The second field, the program's name, may hold anything. The start is the 22nd.
        let (_, from_third) = stat.rsplit_once(") ")?;
        from_third.split(' ').nth(19)?.parse().ok()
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

    use libc::{PROC_PIDTBSDINFO, c_int, proc_bsdinfo, proc_pidinfo};

    pub(super) fn started(id: u32) -> Option<u64> {
        let mut info = MaybeUninit::<proc_bsdinfo>::uninit();
        let (size, buffer) = (size_of_val(&info) as c_int, info.as_mut_ptr().cast());
        // SAFETY: the call writes at most `size` bytes, and `info` is read only if it wrote them all.
        let info = unsafe {
            let written = proc_pidinfo(id as c_int, PROC_PIDTBSDINFO, 0, buffer, size);
            (written == size).then(|| info.assume_init())?
        };
        Some(info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec)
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
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{
        GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION,
        PROCESS_QUERY_LIMITED_INFORMATION,
    };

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

    pub(super) fn started(id: u32) -> Option<u64> {
        // SAFETY: the call gives null, or a handle that nothing else owns.
        let process = unsafe {
            HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id))
        };
        let process = OwnedHandle::try_from(process).ok()?;
        let mut times = [FILETIME::default(); 4];
        let [created, exited, kernel, user] = &mut times;
        // SAFETY: the handle is open, and each pointer is to a `FILETIME`.
        let ok = unsafe { GetProcessTimes(process.as_raw_handle(), created, exited, kernel, user) };
        let (high, low) = (times[0].dwHighDateTime, times[0].dwLowDateTime);
        (ok != 0).then_some(u64::from(high) << 32 | u64::from(low))
    }
}

#[cfg(not(any(unix, windows)))]
mod platform {
    pub(super) fn parent_id() -> u32 {
        0
    }

    pub(super) fn started(_id: u32) -> Option<u64> {
        None
    }
}

#[cfg(all(test, any(target_os = "linux", target_os = "macos", windows)))]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_told_from_an_earlier_one_of_its_id() {
        let this = current();
        assert!(is_running(this) && is_running(parent()));
        assert_ne!(this.id, parent().id);
        assert!(!is_running(Process {
            started: this.started - 1,
            ..this
        }));
    }
}
