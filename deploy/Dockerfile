# From the repository's root: docker build -f deploy/Dockerfile -t paperbot .
FROM python:3.12-slim-bookworm

WORKDIR /opt/paperbot
COPY . .
RUN UV_NO_CACHE=1 PIP_NO_CACHE_DIR=1 python scripts/setup.py \
    && .venv/bin/python -c "import torch; assert not torch.version.cuda, 'not the CPU build of PyTorch'" \
    && useradd --uid 10001 --create-home paperbot \
    && install -d -m 700 -o paperbot /data

USER 10001
WORKDIR /data
ENV PATH=/opt/paperbot/.venv/bin:$PATH \
    PAPERBOT_DATA_DIR=/data \
    PAPERBOT_HEALTH_HOST=0.0.0.0 \
    PAPERBOT_SLACK_HOST=0.0.0.0
# The check downloads and tunes both models, so the image starts without the model hub.
RUN PAPERBOT_DATA_DIR=/tmp/first paperbot doctor && rm -rf /tmp/first

VOLUME /data
EXPOSE 3000 9310
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9310/healthz')"]
ENTRYPOINT ["paperbot"]
CMD ["serve"]
