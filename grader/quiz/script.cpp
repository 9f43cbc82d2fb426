#include "quiz/script.hpp"

namespace cltutor::quiz {

using probe::Step;

Step& Script::add(Step::Call call, int buffer, std::size_t bytes) {
  steps.push_back({.call = call, .buffer = buffer, .bytes = bytes, .host_word = starts.at(buffer)});
  return steps.back();
}

int Script::buffer(const Numbers& words, std::uint64_t flags, bool has_pointer) {
  const auto number = static_cast<int>(starts.size());
  starts.push_back(host.size());
  host.insert(host.end(), words.begin(), words.end());
  Step& step = add(Step::Call::buffer, number, words.size() * sizeof(int));
  step.flags = flags;
  step.has_pointer = has_pointer;
  return number;
}

int Script::image(const Numbers& pixels) {
  const int number = buffer(pixels, flag::read_only | flag::copy_host_ptr);
  steps.back().call = Step::Call::image;
  return number;
}

void Script::write(int buffer, int bytes) {
  add(Step::Call::write, buffer, bytes);
}

void Script::read(int buffer, int bytes) {
  add(Step::Call::read, buffer, bytes);
}

void Script::map(int buffer, int bytes, std::uint64_t flags) {
  add(Step::Call::map, buffer, bytes).flags = flags;
}

void Script::assign(int buffer, int index, int value) {
  Step& step = add(Step::Call::assign, buffer, 0);
  step.host_word += index;
  step.value = value;
}

void Script::launch(const Kernel& kernel, const Range& range, const Numbers& buffers) {
  using Kind = Step::KernelArgument::Kind;
  source = kernel.source;
  Step step{.queue = range.queue, .waits = range.waits};
  for (const int dimension : {0, 1}) {
    step.global.at(dimension) = range.global.at(dimension);
    step.local.at(dimension) = range.local.at(dimension);
  }
  std::size_t next = 0;
  for (const int buffer : buffers) step.arguments.at(next++) = {Kind::buffer, buffer};
  if (range.local_bytes != 0) step.arguments.at(next++) = {Kind::local_bytes, range.local_bytes};
  for (const int number : kernel.numbers) step.arguments.at(next++) = {Kind::number, number};
  steps.push_back(step);
}

}  // namespace cltutor::quiz
