# .gitlab-ci.yml in each student's repository. Replace the pack's address and its hash.
grade:
  image: eclipse-temurin:17-jdk
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    INSTALLER: https://github.com/OWNER/grader/releases/download/v0.1.0/course-grader-installer.sh
    PACK_URL: https://example.edu/cs1/sudoku.pack
    PACK_SHA256: REPLACE
  script:
    - curl -fsSL "$INSTALLER" | COURSE_GRADER_UNMANAGED_INSTALL=/usr/local/bin sh
    - curl -fsSL -o /root/work.pack "$PACK_URL"
    - echo "$PACK_SHA256  /root/work.pack" | sha256sum --check
    - grader check --rubric /root/work.pack --format junit > grade.xml || true
    # This answers from the cache. It puts the feedback in the log, and decides whether the job passes.
    - grader check --rubric /root/work.pack
  artifacts:
    when: always
    reports:
      junit: grade.xml
