"""The benchmark harness: suite reads, programs builds, measure runs, and tables prints."""
