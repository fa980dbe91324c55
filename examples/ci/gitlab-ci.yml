# .gitlab-ci.yml in each student's repository. Replace OWNER, the pack's address and its hash.
grade:
  image: eclipse-temurin:17-jdk
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GRADER_URL: https://github.com/OWNER/grader/releases/download/v0.1.0/grader-Linux-X64
    PACK_URL: https://example.edu/cs1/sudoku.pack
    PACK_SHA256: REPLACE
  script:
    - curl -fsSL -o /usr/local/bin/grader "$GRADER_URL" && chmod +x /usr/local/bin/grader
    - curl -fsSL -o /root/work.pack "$PACK_URL"
    - echo "$PACK_SHA256  /root/work.pack" | sha256sum --check
    - grader check --rubric /root/work.pack --format junit > grade.xml || true
    # This answers from the cache. It puts the feedback in the log, and decides whether the job passes.
    - grader check --rubric /root/work.pack
  artifacts:
    when: always
    reports:
      junit: grade.xml
