FROM python:3.13-slim

WORKDIR /source
COPY . .
RUN python -m pip install --no-cache-dir .

RUN useradd --create-home --uid 1000 lab
USER lab
WORKDIR /home/lab

ENV HOST=0.0.0.0 PORT=8501
EXPOSE 8501
HEALTHCHECK --start-period=30s CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$PORT/_stcore/health', timeout=5)"
CMD exec overfit-lab --host "$HOST" --port "$PORT" --no-browser
