package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// Users and a group that need not exist.
const owner, guest, group = 4001, 4002, 4003

// skipUnlessAble skips a test that lacks the privilege for a step.
func skipUnlessAble(t *testing.T, step string, err error) {
	t.Helper()
	if err != nil {
		t.Skipf("cannot %s: %v", step, err)
	}
}

// ownedFile is like oldFile, for a file of owner and group in a directory of the given mode.
func ownedFile(t *testing.T, dirMode fs.FileMode) string {
	path := oldFile(t)
	must(t, os.Chmod(path, 0o666))
	must(t, os.Chmod(filepath.Dir(path), dirMode))
	t.Cleanup(func() { os.Chmod(filepath.Dir(path), 0o700) })
	skipUnlessAble(t, "give a file away", os.Chown(path, owner, group))
	return path
}

// becomeGuest acts as another user, of the given group, for the rest of the test.
func becomeGuest(t *testing.T, path string, gid int) {
	must(t, os.Chmod(filepath.Dir(filepath.Dir(path)), 0o755))
	groups, err := syscall.Getgroups()
	must(t, err)
	skipUnlessAble(t, "change groups", syscall.Setgroups([]int{gid}))
	t.Cleanup(func() { must(t, syscall.Setgroups(groups)) })
	skipUnlessAble(t, "change user", syscall.Seteuid(guest))
	t.Cleanup(func() { must(t, syscall.Seteuid(syscall.Getuid())) })
	_, err = os.Stat(path)
	skipUnlessAble(t, "reach the file as another user", err)
}

func wantOwner(t *testing.T, path string, uid, gid uint32) {
	t.Helper()
	var stat syscall.Stat_t
	must(t, syscall.Stat(path, &stat))
	if stat.Uid != uid || stat.Gid != gid {
		t.Errorf("the file belongs to %d:%d, want %d:%d", stat.Uid, stat.Gid, uid, gid)
	}
}

func TestRootKeepsTheOwner(t *testing.T) {
	path := ownedFile(t, 0o755)
	must(t, Write(path, text("new")))
	wantAlone(t, path, "new")
	wantOwner(t, path, owner, group)
}

func TestMemberKeepsTheGroup(t *testing.T) {
	path := ownedFile(t, 0o777)
	becomeGuest(t, path, group)
	must(t, Write(path, text("new")))
	wantOwner(t, path, guest, group)
}

func TestDirectoriesThatForbidReplacing(t *testing.T) {
	for name, c := range map[string]struct{ dirMode, tempMode fs.FileMode }{
		"sticky":                    {0o777 | fs.ModeSticky, 0o777},
		"closed":                    {0o555, 0o777},
		"closed, and the temporary": {0o555, 0o555},
	} {
		t.Run(name, func(t *testing.T) {
			path, temp := ownedFile(t, c.dirMode), t.TempDir()
			must(t, os.Chmod(temp, c.tempMode))
			t.Setenv("TMPDIR", temp)
			becomeGuest(t, path, guest)
			for _, content := range []string{"longer", "x"} {
				must(t, Check(path))
				must(t, Write(path, text(content)))
				wantAlone(t, path, content)
			}
			wantOwner(t, path, owner, group)
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("%v was left behind", left)
			}
		})
	}
}

func TestBindMountedFile(t *testing.T) {
	// The mounts are private to this thread, which ends with the test.
	runtime.LockOSThread()
	skipUnlessAble(t, "have private mounts", syscall.Unshare(syscall.CLONE_NEWNS))
	skipUnlessAble(t, "have private mounts", syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
	mount := func(source, target, kind string, flags uintptr, options string) {
		skipUnlessAble(t, "mount", syscall.Mount(source, target, kind, flags, options))
		t.Cleanup(func() { must(t, syscall.Unmount(target, 0)) })
	}
	path, smallDisk := oldFile(t), t.TempDir()
	mount("tmpfs", smallDisk, "tmpfs", 0, "size=64k")
	source := filepath.Join(smallDisk, "model")
	must(t, os.WriteFile(source, []byte("old"), 0o666))
	mount(source, path, "", syscall.MS_BIND, "")

	must(t, Check(path))
	must(t, Write(path, text("new")))
	wantAlone(t, path, "new")
	wantContent(t, source, "new")

	large := strings.Repeat("x", 1<<20)
	err := Write(path, text(large))
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v, want %v", err, syscall.ENOSPC)
	}
	wantContent(t, path, "new")
	_, kept, _ := strings.Cut(err.Error(), "kept in ")
	wantContent(t, kept, large)
}
