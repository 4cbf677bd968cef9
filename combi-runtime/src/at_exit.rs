//! Calling a function when the process ends, which is after the harness prints its result.
//!
//! On Windows the hook may run under the loader's lock, so it must not start a process or a thread.

#![allow(unsafe_code, reason = "the standard library has no exit hook")]

use std::sync::atomic::{AtomicU32, Ordering};
use std::{panic, process};

use once_cell::sync::OnceCell;

/// Receives the process's exit code. That is `None` except with glibc, which alone provides it.
pub(crate) type Hook = fn(Option<i32>);

static HOOK: OnceCell<Hook> = OnceCell::new();

/// The id of the process that has yet to call the hook, or 0. A forked child must not call it.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Arranges for `hook` to be called once, at exit. A process has only one.
pub(crate) fn call(hook: Hook) {
    if HOOK.set(hook).is_ok() {
        OWNER.store(process::id(), Ordering::SeqCst);
        register();
    }
}

fn run_hook(code: Option<i32>) {
    let owned = OWNER.compare_exchange(process::id(), 0, Ordering::SeqCst, Ordering::SeqCst);
    if let (Ok(_), Some(hook)) = (owned, HOOK.get()) {
        // A fault in the hook must not turn passing tests into an abort.
        let _ = panic::catch_unwind(|| hook(code));
    }
}

// combi's own tests set `combi_without_glibc`, to try on Linux what other systems do.
#[cfg(all(target_os = "linux", target_env = "gnu", not(combi_without_glibc)))]
fn register() {
    use std::ffi::{c_int, c_void};

    unsafe extern "C" {
        /// From glibc. It only hands `argument` back to `hook`, which must not unwind.
        safe fn on_exit(hook: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn hook(code: c_int, _: *mut c_void) {
        run_hook(Some(code));
    }
    on_exit(hook, std::ptr::null_mut());
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(combi_without_glibc))))]
fn register() {
    unsafe extern "C" {
        /// From the C library. Any function that does not unwind is a valid argument.
        safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn hook() {
        run_hook(None);
    }
    atexit(hook);
    #[cfg(windows)]
    register_for_wine();
}

/// Wine does not call a program's [`ON_DETACH`]. Like Windows, it does call the destructors of the
/// exiting thread's fiber-local values, so this thread gets one. It is normally the main thread.
#[cfg(windows)]
fn register_for_wine() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        /// Any function that does not unwind is a valid argument.
        safe fn FlsAlloc(destructor: extern "system" fn(usize)) -> u32;
        /// It only stores `value`, and refuses an `index` that is not in use.
        safe fn FlsSetValue(index: u32, value: usize) -> i32;
    }
    #[link(name = "ntdll")]
    unsafe extern "system" {
        safe fn RtlDllShutdownInProgress() -> u8;
    }
    extern "system" fn destructor(_value: usize) {
        // It is also called when only the thread ends.
        if RtlDllShutdownInProgress() != 0 {
            run_hook(None);
        }
    }
    FlsSetValue(FlsAlloc(destructor), 1);
}

/// On Windows `process::exit`, which a failing harness calls, skips `atexit` hooks. The loader
/// still calls the thread-local callbacks in this section.
#[cfg(windows)]
#[used]
#[unsafe(link_section = ".CRT$XLY")]
static ON_DETACH: extern "system" fn(usize, u32, usize) = {
    extern "system" fn on_detach(_module: usize, reason: u32, _reserved: usize) {
        const DLL_PROCESS_DETACH: u32 = 0;
        if reason == DLL_PROCESS_DETACH {
            run_hook(None);
        }
    }
    on_detach
};
