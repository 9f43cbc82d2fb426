#pragma once

#include <set>

#include "simulator/engine/arrays.hpp"

namespace cltutor::simulator {

/// One running launch, in the terms of its findings: lines, work-items and arrays.
class Scene {
 public:
  Scene(const KernelCode& kernel_code, const tracer::RunningLaunch& launched,
        const Uniforms& shared)
      : code(kernel_code), running(launched), launch(launched.launch), uniforms(shared) {}

  const KernelCode& code;
  const tracer::RunningLaunch& running;
  const Launch& launch;
  const Uniforms& uniforms;
  bool is_silent = false;  ///< The launch is run for a recording, and its findings are known.
  std::size_t group = 0;
  std::uint64_t tick = 0;
  std::span<const Array> arrays;  ///< By their numbers.

  /// Now, at this site.
  [[nodiscard]] LaunchMoment moment(std::uint32_t site) const;
  [[nodiscard]] LaunchMoment moment(std::uint32_t site, const Warp& warp, unsigned lane) const;
  [[nodiscard]] LaunchMoment::Cell cell(const Array& array, std::int64_t byte) const {
    return {static_cast<std::size_t>(&array - arrays.data()), byte};
  }
  /// Of the lane that stands at `index` in the request.
  [[nodiscard]] LaunchMoment moment(const Request& request, unsigned index) const;

  [[nodiscard]] Place place_of(const Site& site) const;
  [[nodiscard]] Place place_of(std::uint32_t site) const { return place_of(code.sites[site]); }
  /// Adds the line itself, where no file has it.
  [[nodiscard]] Place with_text(Place place) const;

  [[nodiscard]] std::array<std::uint64_t, 3> global_id(const Warp& warp, unsigned lane) const;
  /// "12" or "(3, 1)". Empty for the group's copy.
  [[nodiscard]] std::string item(const Warp& warp, unsigned lane) const;
  [[nodiscard]] tracer::Writer writer(const Warp& warp, unsigned lane, std::uint32_t site) const;
  /// Lets the bridge put this launch's writers into words when the launch is over.
  void keep_stores();

  /// Whether this is the first time that the launch meets this fault at these sites.
  bool is_first(Code kind, std::uint32_t site, std::uint32_t other = 0) {
    return seen_.emplace(kind, site, other).second;
  }
  void report(Fault fault) const;
  /// Reports the fault that `topic` states about a site, once.
  void report(Code kind, const char* topic, std::uint32_t site, const Figures& figures = {},
              const LaunchMoment& when = {});
  /// Something that may explain an error, if there is one.
  void clue(Remark remark) const;
  /// A value that OpenCL leaves open, which does no harm unless it is used.
  void doubt(const char* topic, std::uint32_t site, const Figures& figures = {});

  /// For the undefined values that this site is the first to read.
  Origin new_origin(std::uint32_t site, const LaunchMoment& read, const char* topic,
                    const std::string& name, std::int64_t index = 0);
  void report_use(Origin origin, std::uint32_t site, const char* use);

  void report_out_of_bounds(const Request& request, unsigned lane, const Array* array,
                            Pointer pointer);
  void report_flag(const Request& request);
  /// `names` are those of all the arrays in its storage.
  void report_race(const Race& race, std::uint32_t site, const Array& array, std::size_t offset,
                   bool is_same_value, const std::vector<std::string>& names, LaunchMoment when);

 private:
  [[nodiscard]] Remark race_remedy(const Race& race, std::uint32_t upper, std::uint32_t lower,
                                   bool is_local) const;
  [[nodiscard]] std::uint32_t barrier_within_turn(std::uint32_t upper, std::uint32_t lower) const;
  [[nodiscard]] bool may_be_spare(const Warp& warp, unsigned lane) const;

  std::set<std::tuple<Code, std::uint32_t, std::uint32_t>> seen_;
  std::map<std::uint32_t, Origin> origins_;
};

}  // namespace cltutor::simulator
