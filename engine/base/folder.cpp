#include "engine/base/folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>
#include <utility>

namespace kiln {
namespace {

constexpr const char* reserveName = ".reserve.tmp";
constexpr mode_t ordinaryMode = 0666;

[[noreturn]] void failToWrite(const Path& path, int code) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(code)));
}

/// Returns 0 or an errno value, as does the next.
int writeAll(const Descriptor& file, std::string_view content, Durability durability) {
  while (!content.empty()) {
    const ssize_t written = write(file.number(), content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(written);
  }
  return durability == Durability::Synced && fdatasync(file.number()) != 0 ? errno : 0;
}

int writeFileAt(int folder, const std::string& name, int flags, std::string_view content, Durability durability) {
  Descriptor file(openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, ordinaryMode));
  if (!file.isOpen()) return errno;
  const int code = writeAll(file, content, durability);
  return code != 0 ? code : file.close();
}

/// Random, because programs on several machines may write one file, and those can have the same process numbers.
std::string uniqueTag() {
  thread_local std::mt19937_64 tags(uint64_t{std::random_device()()} << 32 | std::random_device()());
  return fmt::format("{:x}", tags());
}

struct flock wholeFileLock() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

/// Whether a name, from a folder, still leads to an open file.
bool leadsTo(int folder, const char* name, const Descriptor& file) {
  struct stat named{};
  struct stat opened{};
  return fstatat(folder, name, &named, 0) == 0 && fstat(file.number(), &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() { close(); }

int Descriptor::close() {
  if (!isOpen()) return 0;
  const int result = ::close(number_);
  number_ = -1;
  return result == 0 ? 0 : errno;
}

// O_PATH, because writing in a folder needs no right to list it.
Folder::Folder(const Path& path)
    : spelled_(path), folder_(open(path.empty() ? "." : path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  if (!folder_.isOpen()) failToWrite(path, errno);
}

Path Folder::path() const {
  if (spelled_.empty() || leadsTo(AT_FDCWD, spelled_.c_str(), folder_)) return spelled_;
  std::error_code code;
  const Path moved = std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", folder_.number()), code);
  return code ? spelled_ : moved;
}

void Folder::fail(const std::string& name, int code) const { failToWrite(path() / name, code); }

void Folder::takeLock(int command, const std::string& whenHeld) {
  Descriptor file(openat(folder_.number(), lockName, O_RDWR | O_CREAT | O_CLOEXEC, ordinaryMode));
  if (!file.isOpen()) fail(lockName, errno);
  struct flock lock = wholeFileLock();
  if (fcntl(file.number(), command, &lock) != 0) {
    const int code = errno;
    if (code == EAGAIN || code == EACCES) throw FolderBusy(path().string(), whenHeld);
    fail(lockName, code);
  }
  lock_ = std::move(file);
}

void Folder::lock(const std::string& whenHeld) { takeLock(F_OFD_SETLK, whenHeld); }
void Folder::waitForLock() { takeLock(F_OFD_SETLKW, "is in use"); }

bool Folder::isLocked(const Path& folder) {
  const Descriptor file(open((folder / lockName).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock = wholeFileLock();
  return file.isOpen() && fcntl(file.number(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void Folder::requireLock(const std::string& name) const {
  if (!lock_.isOpen() || leadsTo(folder_.number(), lockName, lock_)) return;
  throw Error(fmt::format("cannot write {}: its folder has been deleted or emptied", (spelled_ / name).string()));
}

void Folder::replace(const std::string& name, std::string_view content, Durability durability) const {
  requireLock(name);
  const int folder = folder_.number();
  const std::string temporary = fmt::format(".{}.{}.tmp", name, uniqueTag());
  int code = writeFileAt(folder, temporary, O_EXCL, content, durability);
  if (struct stat old{}; code == 0 && fstatat(folder, name.c_str(), &old, 0) == 0 && S_ISREG(old.st_mode))
    fchmodat(folder, temporary.c_str(), old.st_mode & ALLPERMS, 0);
  if (code == 0 && renameat(folder, temporary.c_str(), folder, name.c_str()) != 0) code = errno;
  if (code != 0) {
    unlinkat(folder, temporary.c_str(), 0);
    fail(name, code);
  }
  if (durability == Durability::Cached) return;
  // This makes the new name durable, on the file systems that can.
  const Descriptor listing(openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (listing.isOpen()) fsync(listing.number());
}

void Folder::append(const std::string& name, std::string_view content, Durability durability) const {
  requireLock(name);
  const int code = writeFileAt(folder_.number(), name, O_APPEND, content, durability);
  if (code != 0) fail(name, code);
}

void Folder::remove(const std::string& name) const {
  requireLock(name);
  if (unlinkat(folder_.number(), name.c_str(), 0) != 0 && errno != ENOENT) fail(name, errno);
}

void Folder::reserve(size_t bytes) {
  reserve_ = Descriptor(openat(folder_.number(), reserveName, O_WRONLY | O_CREAT | O_CLOEXEC, ordinaryMode));
  if (!reserve_.isOpen()) fail(reserveName, errno);
  const int code = writeAll(reserve_, std::string(bytes, ' '), Durability::Cached);
  if (code != 0) fail(reserveName, code);
}

void Folder::replaceFromReserve(const std::string& name, std::string_view content) {
  requireLock(name);
  const Descriptor file = std::move(reserve_);
  if (lseek(file.number(), 0, SEEK_SET) != 0 || ftruncate(file.number(), std::ssize(content)) != 0) fail(name, errno);
  const int code = writeAll(file, content, Durability::Synced);
  if (code != 0) fail(name, code);
  if (renameat(folder_.number(), reserveName, folder_.number(), name.c_str()) != 0) fail(name, errno);
}

void Folder::dropReserve() {
  const bool own = reserve_.isOpen() && leadsTo(folder_.number(), reserveName, reserve_);
  reserve_.close();  // First, since NFS cannot remove a file that is open.
  if (own) unlinkat(folder_.number(), reserveName, 0);
}

bool Folder::isTemporary(const std::string& name) { return name.starts_with('.') && name.ends_with(".tmp"); }

void appendToFile(const Path& path, std::string_view content, Durability durability) {
  const int code = writeFileAt(AT_FDCWD, path.string(), O_APPEND, content, durability);
  if (code != 0) failToWrite(path, code);
}

std::vector<std::string> namesIn(const Path& folder) {
  std::vector<std::string> names;
  std::error_code code;
  for (std::filesystem::directory_iterator entry(folder, code), end; !code && entry != end; entry.increment(code)) {
    const std::string name = entry->path().filename().string();
    if (name != Folder::lockName && !Folder::isTemporary(name)) names.push_back(name);
  }
  if (code) throw InputError(folder.string(), "cannot be read: " + code.message());
  return names;
}

}  // namespace kiln
