{-# LANGUAGE ScopedTypeVariables #-}

-- | Runs a tasty tree one test at a time, and reports each as it starts and ends.
module Gradus.Suite (main) where

import Control.Concurrent (forkIO, killThread, newEmptyMVar, putMVar, readMVar)
import Control.Concurrent.STM (atomically, readTVar, retry)
import Control.Exception (IOException, SomeException, displayException, evaluate, handle)
import Control.Monad (forM_, void, when)
import Data.Char (ord)
import qualified Data.IntMap as IntMap
import Data.List (intercalate, isPrefixOf)
import GHC.Clock (getMonotonicTimeNSec)
import System.CPUTime (getCPUTime)
import System.Directory (listDirectory)
import System.Environment (getEnv)
import System.IO
import qualified System.Posix as Posix
import System.Timeout (timeout)
import Test.Tasty (Timeout (..), localOption, mkTimeout)
import Test.Tasty.Options (OptionSet, lookupOption, singleOption)
import Test.Tasty.Providers (IsTest (..), singleTest, testFailed, testPassed)
import Test.Tasty.QuickCheck (QuickCheckReplay (..), QuickCheckTests (..), testProperty)
import Test.Tasty.Runners
import Text.Printf (printf)

data Session = Session
  { send :: String -> [(String, String)] -> IO (),
    -- | Leaves a line for the process that follows, should a test end this one.
    note :: String -> IO (),
    notes :: [String]
  }

newtype Action = Action (IO Result)

instance IsTest Action where
  run _ (Action action) _ = action
  testOptions = pure []

quote :: String -> String
quote text = '"' : concatMap escape text ++ "\""
  where
    escape c
      | c == '\0' || (c >= '\xD800' && c <= '\xDFFF') = "?"
      | c < ' ' || c == '"' || c == '\\' = printf "\\u%04x" (ord c)
      | otherwise = [c]

openSession :: FilePath -> IO Session
openSession progress = do
  token <- getLine
  channel <- getEnv "GRADUS_SUITE_CHANNEL" >>= (`openFile` AppendMode)
  hSetEncoding channel utf8
  earlier <- lines <$> readFile progress
  _ <- evaluate (length earlier)
  let write event fields = do
        let members = ("token", quote token) : ("event", quote event) : fields
        hPutStrLn channel ("\n{" ++ intercalate "," [quote k ++ ":" ++ v | (k, v) <- members] ++ "}")
        hFlush channel
  pure (Session write (appendFile progress . (++ "\n")) earlier)

reportEnd :: Session -> Int -> String -> Result -> IO ()
reportEnd session number name result =
  send session "end" [("id", show number), ("name", quote name), ("status", quote status), ("message", quote message)]
  where
    message = unlines (filter (not . isPrefixOf "Use --quickcheck-replay") (lines (resultDescription result)))
    status = case resultOutcome result of
      Success -> "pass"
      Failure (TestTimedOut _) -> "timeout"
      Failure TestDepFailed -> "error"
      Failure _ -> "fail"

-- | A description is lazy, so the code under test may still throw or loop in it.
settle :: IO Result -> IO Result
settle action = handle (\(e :: SomeException) -> force (testFailed (displayException e))) (action >>= force)
  where
    force result = do
      text <- formatMessage (take 8000 (resultDescription result))
      evaluate (resultOutcome result `seq` result {resultDescription = text})

-- | Microseconds by a clock that stops while this process waits for a busy machine's CPU.
fairClock :: IO Integer
fairClock = do
  waits <- handle (\(_ :: IOException) -> pure []) (listDirectory "/proc/self/task" >>= mapM waitOf)
  now <- getMonotonicTimeNSec
  pure ((toInteger now - maximum (0 : waits)) `div` 1000)
  where
    waitOf task = withFile ("/proc/self/task/" ++ task ++ "/schedstat") ReadMode (fmap (read . (!! 1) . words) . hGetLine)

-- | A loop that allocates nothing cannot be interrupted, so the kernel then ends the process.
withCpuLimit :: Integer -> IO a -> IO a
withCpuLimit seconds action = do
  used <- (`div` 1000000000000) <$> getCPUTime
  limits <- Posix.getResourceLimit Posix.ResourceCPUTime
  Posix.setResourceLimit Posix.ResourceCPUTime limits {Posix.softLimit = Posix.ResourceLimit (used + seconds)}
  action <* Posix.setResourceLimit Posix.ResourceCPUTime limits

within :: Timeout -> IO Result -> IO Result
within NoTimeout action = settle action
within (Timeout micros _) action = withCpuLimit (micros `div` 1000000 + 2) $ do
  deadline <- (+ micros) <$> fairClock
  box <- newEmptyMVar
  worker <- forkIO (settle action >>= putMVar box)
  let await left
        | left <= 0 = late <$ killThread worker
        | otherwise = timeout (fromInteger left) (readMVar box) >>= maybe (fairClock >>= await . (deadline -)) pure
  await micros
  where
    late = (testFailed "") {resultOutcome = Failure (TestTimedOut micros)}

watch :: Session -> Int -> String -> IO Result -> IO Result
watch session number name action
  | passed `elem` notes session = pure (testPassed "")
  | show number `elem` notes session = pure (testFailed "")
  | otherwise = do
      note session (show number)
      send session "start" [("id", show number), ("name", quote name)]
      result <- action
      reportEnd session number name result
      result <$ when (resultSuccessful result) (note session passed)
  where
    passed = show number ++ " passed"

-- | Numbers the tests from @first@, in tasty's order.
instrument :: Session -> OptionSet -> Int -> TestTree -> TestTree
instrument session options first tree = case tree of
  SingleTest name test ->
    localOption NoTimeout . singleTest name . Action . watch session first name $
      within (lookupOption options) (run options test (const (pure ())))
  TestGroup name trees ->
    let firsts = scanl (+) first (map (length . testsNames options) trees)
     in TestGroup name (zipWith (instrument session options) firsts trees)
  PlusTestOptions change inner -> PlusTestOptions change (instrument session (change options) first inner)
  WithResource resource inner -> WithResource resource (same . inner)
  AskOptions inner -> same (inner options)
  After kind expression inner -> After kind expression (same inner)
  where
    same = instrument session options first

runTree :: OptionSet -> TestTree -> (Int -> Result -> IO ()) -> IO ()
runTree options tree finish = launchTestTree options tree $ \statuses -> do
  results <- mapM (atomically . await) statuses
  forM_ (IntMap.toList results) (uncurry finish)
  pure (const (pure ()))
  where
    await status = do
      now <- readTVar status
      case now of
        Done result -> pure result
        _ -> retry

readOptions :: IO OptionSet
readOptions = do
  millis <- read <$> getEnv "GRADUS_SUITE_TEST_MS"
  cases <- read <$> getEnv "GRADUS_SUITE_CASES"
  pure . mconcat $
    [ singleOption (NumThreads 1),
      singleOption (if millis > 0 then mkTimeout (millis * 1000) else NoTimeout),
      singleOption (QuickCheckTests cases),
      singleOption (QuickCheckReplay (Just 1))
    ]

main :: IO TestTree -> IO ()
main discover = do
  state <- getEnv "GRADUS_SUITE_STATE"
  session <- openSession (state ++ "/progress")
  options <- readOptions
  tree <- discover
  let names = foldTestTree trivialFold {foldSingle = \_ name _ -> [name]} options tree
  forM_ (zip [0 :: Int ..] names) $ \(number, name) ->
    send session "plan" [("id", show number), ("name", quote name)]
  void (Posix.dupTo Posix.stdOutput Posix.stdError)
  -- A test whose resource or dependency failed has not reported by itself.
  runTree options (instrument session options 0 tree) $ \number -> reportEnd session number (names !! number)
  runTree options (testProperty "canary" False) $ \_ result ->
    send session "done" [("canary_failed", if resultSuccessful result then "false" else "true")]
  writeFile (state ++ "/done") ""
