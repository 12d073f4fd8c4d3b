# The full image has a compiler, for any dependency that lacks a wheel on this architecture.
FROM python:3.11.14-bookworm AS build
COPY . /source
RUN python -m venv --without-pip /opt/trollwatch \
    && pip --python /opt/trollwatch/bin/python install --no-cache-dir \
        --constraint /source/constraints.txt '/source[telegram]' \
    && find /opt/trollwatch/lib -type d -name tests -prune -exec rm -r {} +

FROM python:3.11.14-slim-bookworm
# Kernels for a generic CPU load on any machine, where those for the builder's would be compiled again.
ENV PATH=/opt/trollwatch/bin:$PATH \
    NUMBA_CPU_NAME=generic \
    NUMBA_CACHE_DIR=/tmp/kernels \
    TROLLWATCH_HOST=0.0.0.0 \
    TROLLWATCH_PORT=8470
COPY --from=build /opt/trollwatch /opt/trollwatch
COPY --chmod=755 deploy/image/ /opt/trollwatch/
RUN NUMBA_CACHE_DIR=/opt/trollwatch/kernels python /opt/trollwatch/compile_kernels.py >/dev/null \
    && useradd --uid 10001 --no-create-home --home-dir /var/lib/trollwatch trollwatch \
    && install --directory --owner trollwatch /var/lib/trollwatch
USER 10001
WORKDIR /var/lib/trollwatch
EXPOSE 8470
ENTRYPOINT ["/opt/trollwatch/entrypoint.sh"]
CMD ["--help"]
