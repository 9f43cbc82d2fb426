#pragma once

#include <cstddef>
#include <span>

/// Tells a kernel that computes the answer from one that copies an answer made on the host.
/// These do nothing outside `Mode::audit`.
namespace cltutor::tracer {

void begin_audit();
void audit_upload(std::span<const std::byte> bytes);
void audit_launch();
void audit_download();

/// Whether the outputs were among the uploads before any result of a kernel had come back.
bool answer_was_uploaded();

}  // namespace cltutor::tracer
