#pragma once

#include <deque>

#include "simulator/engine/launch.hpp"
#include "simulator/engine/recorder.hpp"
#include "simulator/engine/traffic.hpp"

namespace cltutor::simulator {

/// The arrays of one launch, and every access to them. A bad access is reported, and not made.
class Memory {
 public:
  /// `traffic` and `recorder` may be null.
  Memory(Scene& scene, const Dispatch& dispatch, Races& races, Traffic* traffic,
         Recorder* recorder);

  void group_begins();
  /// Before each barrier, and at the end of a group.
  void settle_reads();
  std::unique_ptr<Workspace> new_workspace() const;
  void warp_begins(Warp& warp);
  /// Tells the bridge and the traffic which bytes were touched, and leaves the shadows clean.
  void finish();

  void load(Request request, Mask lanes, const Values& pointers, const Values& into);
  void store(Request request, Mask lanes, const Values& pointers, const Values& from);
  void atomic(const Step& step, Warp& warp, Mask lanes);
  void copy(const Step& step, Warp& warp, Mask lanes, const Values& to, const Values& from,
            std::size_t bytes);
  /// Carries out a step that copies or fills a stretch of bytes.
  void change_stretch(const Step& step, Warp& warp, Mask lanes);
  void refresh(const Step& step, Warp& warp, Mask lanes);
  void name_undefined(const Step& step, Warp& warp, Mask lanes);

  /// Null if it points into none.
  [[nodiscard]] const Array* array_at(Pointer pointer) const;
  /// From there to the end of its array, for the engine's own use.
  [[nodiscard]] std::span<const std::byte> peek(const Warp& warp, unsigned lane,
                                                Pointer pointer) const;

  /// Counts the accesses that may have changed what another work-item sees.
  std::uint64_t changes = 0;
  /// The sum of the addresses that atomic and volatile reads have gone to, since it was last taken.
  std::uint64_t polled = 0;

 private:
  void add_parameter(const Parameter& parameter, const Argument& argument);
  void add_array(Array array, const Use& use);
  Storage& new_local(std::size_t bytes);
  void prepare(Storage& storage, const Use& use, bool is_local) const;

  /// Calls `visit` with the request for each array that lanes reach. Returns the other lanes.
  template <typename Visit>
  Mask split(Request& request, Mask lanes, const Values& pointers, const Visit& visit);
  bool admits(const Request& request, unsigned lane, const Values& pointers);
  void observe(const Request& request);
  void check_races(const Request& request, const Values* stored);
  void report_race(const Race& race, std::uint32_t site, const Array& array, std::size_t offset,
                   bool is_same_value, const LaunchMoment& when);
  void load_origins(const Request& request, const Storage& storage, const Values& into);
  void note_writers(const Request& request);
  Values scratch(std::size_t bytes);

  Scene& scene_;
  const Dispatch& dispatch_;
  Races& races_;
  Traffic* traffic_;
  Recorder* recorder_;
  std::size_t lanes_;
  std::vector<Array> arrays_;  ///< By their numbers. Those of SVM follow, by their addresses.
  std::size_t first_private_ = 0;
  std::size_t first_svm_ = 0;
  std::size_t private_bytes_ = 0;  ///< Of a warp.
  std::deque<Storage> locals_;
  std::map<Storage*, Use> storages_;
  std::vector<std::byte> scratch_;
};

/// Of two numbers of `bytes` each, in the low end of words.
std::uint64_t combined(Combine combine, Number kind, std::size_t bytes, std::uint64_t first,
                       std::uint64_t second);

}  // namespace cltutor::simulator
