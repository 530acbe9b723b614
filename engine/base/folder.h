#pragma once

#include <optional>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace kiln {

/// An open file, which is closed when this goes.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool isOpen() const { return number_ >= 0; }
  /// Returns 0 or an errno value: NFS reports a failed write only now.
  int close();

 private:
  int number_;
};

/// Another holder has a folder's lock.
class FolderBusy : public InputError {
 public:
  using InputError::InputError;
};

/// A folder that is held open, so that it stays the same one when its path is moved or given to another.
/// Methods throw Error, naming the file.
class Folder {
 public:
  static constexpr const char* lockName = ".lock";

  explicit Folder(const Path& path);

  /// Where it is now: as it was spelled, unless it has moved.
  [[nodiscard]] Path path() const;

  /// Takes an exclusive advisory lock, which ends with this object or its process. Throws FolderBusy with `whenHeld`.
  /// From then on, writing fails if the lock's file is taken away, since another could then lock a new one.
  void lock(const std::string& whenHeld);
  /// The same, but waits for its turn.
  void waitForLock();
  /// Asks without taking the lock, so a reader never gets in a writer's way.
  static bool isLocked(const Path& folder);

  /// Readers see either all of the old content or all of the new. A file keeps its permissions.
  void replace(const std::string& name, std::string_view content, Durability durability = Durability::Synced) const;
  void append(const std::string& name, std::string_view content, Durability durability) const;
  /// A file that is not there is no fault.
  void remove(const std::string& name) const;

  /// Sets room aside on the disk, for one call of `replaceFromReserve` when none is left.
  void reserve(size_t bytes);
  void replaceFromReserve(const std::string& name, std::string_view content);
  void dropReserve();

  /// Whether a name is that of a file being written, or of one that a killed writer left.
  static bool isTemporary(const std::string& name);

 private:
  void takeLock(int command, const std::string& whenHeld);
  void requireLock(const std::string& name) const;
  [[noreturn]] void fail(const std::string& name, int code) const;

  Path spelled_;
  Descriptor folder_;
  Descriptor lock_;
  Descriptor reserve_;
};

/// Adds to the end of a file, or writes to a pipe or a device. Throws Error on failure.
void appendToFile(const Path& path, std::string_view content, Durability durability);

/// The names in a folder, but for its lock and temporary files. Throws InputError if it cannot be read.
std::vector<std::string> namesIn(const Path& folder);

}  // namespace kiln
